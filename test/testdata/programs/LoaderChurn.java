// releases: 21 25
// vm: -XX:ReservedCodeCacheSize=4m -XX:-UseDynamicNumberOfCompilerThreads -XX:CICompilerCount=3
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Classes that run hot come and go in several threads, while they are compiled, collected and looked at. */
public class LoaderChurn {
    public abstract static class Base implements IntUnaryOperator {
        public int bias = 1;
        public int twice(int x) { return applyAsInt(applyAsInt(x)); }
    }

    public static class Plugin extends Base {
        static final int[] TABLE = {1, 2, 3, 5};
        static long calls;
        public int applyAsInt(int x) {
            calls++;
            if (x == 77) throw new IllegalStateException("seventy-seven");
            return x + TABLE[x & 3] * bias + "literal".length();
        }
    }

    static class Loader extends ClassLoader {
        Class<?> define(byte[] bytes) { return defineClass(null, bytes, 0, bytes.length); }
    }

    static long use(Base plugin, int calls) {
        long sum = 0;
        for (int i = 0; i < calls; i++) {
            try {
                sum += plugin.twice(i);
            } catch (IllegalStateException e) {
                sum += e.getMessage().length();
            }
        }
        return sum;
    }

    static long churn(byte[] bytes, int seed, int rounds) throws Exception {
        long sum = 0;
        Base[] recent = new Base[3];
        for (int round = seed; round < seed + rounds; round++) {
            Class<?> c = round % 3 == 0 ? MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass() : new Loader().define(bytes);
            Base plugin = recent[round % 3] = (Base) c.getConstructor().newInstance();
            sum += use(plugin, round % 8 == 0 ? 20_000 : 300);
            for (Base earlier : recent) sum += earlier == null ? 0 : use(earlier, 100);
            if (round % 16 == 0) System.gc();
            if (round % 10 == 0) Thread.getAllStackTraces();
        }
        return sum;
    }

    public static void main(String[] args) throws Exception {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 100;
        byte[] bytes;
        try (InputStream in = ClassLoader.getSystemResourceAsStream("LoaderChurn$Plugin.class")) {
            bytes = in.readAllBytes();
        }
        long[] sums = new long[3];
        var threads = IntStream.range(0, sums.length).mapToObj(i -> Thread.ofPlatform().start(() -> {
            try {
                sums[i] = churn(bytes, i, rounds);
            } catch (Exception e) {
                e.printStackTrace();
            }
        })).toList();
        for (Thread thread : threads) thread.join();
        System.out.println(java.util.Arrays.toString(sums));
    }
}
