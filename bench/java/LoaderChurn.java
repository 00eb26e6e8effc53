import java.io.IOException;
import java.lang.invoke.*;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.function.*;

/** Prints resident memory while class loaders come and go. Each defines a class under a name of its own, and uses it. */
public class LoaderChurn extends ClassLoader {
    public static class Guest000000 implements IntUnaryOperator {
        static int calls;
        static final List<Object> kept = new ArrayList<>();

        public int applyAsInt(int trips) {
            IntSupplier next = () -> ++calls;
            kept.add("kept by Guest000000");
            int sum = 0;
            for (int i = 0; i < trips; i++) sum += next.getAsInt();
            return sum + ("n" + sum).length();
        }
    }

    static void visit(String template, int number) throws Throwable {
        byte[] file = template.replace("Guest000000", String.format("Guest%06d", number % 1_000_000)).getBytes(StandardCharsets.ISO_8859_1);
        var loader = new LoaderChurn();
        Class<?> guest = loader.defineClass(null, file, 0, file.length);
        var operator = (IntUnaryOperator) guest.getConstructor().newInstance();
        operator.applyAsInt(number % 100 == 0 ? 200_000 : 10);
        if (number % 10 != 0) return;
        MethodHandles.publicLookup().findVirtual(guest, "applyAsInt", MethodType.methodType(int.class, int.class)).invoke(operator, 1);
        ((Runnable) Proxy.newProxyInstance(loader, new Class<?>[] {Runnable.class}, (proxy, method, args) -> null)).run();
    }

    static String resident() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream().filter(line -> line.startsWith("VmRSS")).findFirst().orElseThrow();
    }

    public static void main(String[] args) throws Throwable {
        int loaders = args.length > 0 ? Integer.parseInt(args[0]) : 100_000;
        String template = new String(LoaderChurn.class.getResourceAsStream("LoaderChurn$Guest000000.class").readAllBytes(), StandardCharsets.ISO_8859_1);
        for (int i = 1; i <= loaders; i++) {
            visit(template, i);
            if (i % (loaders / 10) == 0) System.out.println(i + " loaders, " + resident());
        }
    }
}
