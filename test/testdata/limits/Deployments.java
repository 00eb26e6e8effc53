import java.util.*;
import java.util.function.Predicate;

/** Each of many methods that stay is optimised for a large class of its own, which is then dropped. */
public class Deployments extends ClassLoader {
    public static class Library implements Predicate<Object> {
        public boolean test(Object o) { return o != null && o.equals(o); }
    }

    static Class<?> define(byte[] file) { return new Deployments().defineClass(null, file, 0, file.length); }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        field.setAccessible(true);
        var unsafe = (sun.misc.Unsafe) field.get(null);
        byte[] padded = IdleLoaders.paddedClass(8 << 20), library = Deployments.class.getResourceAsStream("Deployments$Library.class").readAllBytes();
        var libraries = new ArrayList<Predicate<Object>>();
        for (int i = 0; i < 100; i++) {
            libraries.add((Predicate<Object>) define(library).getConstructor().newInstance());
            Object application = unsafe.allocateInstance(define(padded));
            for (int call = 0; call < 6000; call++) libraries.get(i).test(application);
            application = null;
            System.gc();
        }
        System.out.println("ran");
    }
}
