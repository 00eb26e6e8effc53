// releases: 17 21 25
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.function.Supplier;

/** Custom loaders, hidden classes and damaged class files. */
public class Loading {
    public static class Counter implements Supplier<Integer> {
        static int count;
        public Integer get() { return ++count; }
    }

    static class Definer extends ClassLoader {
        Class<?> define(String name, byte[] bytes) { return defineClass(name, bytes, 0, bytes.length); }
    }

    static Object count(Class<?> c) throws Exception { return ((Supplier<?>) c.getConstructor().newInstance()).get(); }

    static void refuse(Runnable definition) {
        try {
            definition.run();
            System.out.println("accepted");
        } catch (LinkageError e) {
            System.out.println(e.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        String name = "Loading$Counter";
        byte[] bytes = Loading.class.getResourceAsStream(name + ".class").readAllBytes();
        Definer definer = new Definer();
        Class<?> copy = definer.define(name, bytes), hidden = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
        System.out.println(count(Counter.class) + " " + count(Counter.class) + " " + count(copy) + " " + count(hidden));
        System.out.println((copy == Counter.class) + " " + (Class.forName(name, false, definer) == copy) + " " + hidden.isHidden());
        System.out.println(String.class.getModule() + " " + java.sql.Date.class.getClassLoader().getName() + " " + copy.getModule().isNamed());

        byte[] future = bytes.clone();
        future[7] = 120;
        refuse(() -> definer.define(name, bytes));
        refuse(() -> new Definer().define("Other", bytes));
        refuse(() -> new Definer().define(name, future));
        refuse(() -> new Definer().define(name, Arrays.copyOf(bytes, bytes.length / 2)));
    }
}
