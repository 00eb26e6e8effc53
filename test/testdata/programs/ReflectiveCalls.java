import java.lang.reflect.*;
import java.util.*;

/** Method.invoke and Constructor.newInstance: conversions, failures, stack traces, and what a loader is asked for. */
public class ReflectiveCalls {
    interface Named {
        default String name() { return "default"; }
        private String secret() { return "private in an interface"; }
        static String fixed() { return "static in an interface"; }
    }

    static class Base implements Named {
        private String own() { return "Base.own"; }
        protected String shared() { return "Base.shared"; }
    }

    static class Derived extends Base {
        String own() { return "Derived.own"; }
        protected String shared() { return "Derived.shared"; }
    }

    record Few(long number, Named named) {}
    record Many(byte b, char c, float f, int[] array, boolean z) {
        public String toString() { return b + " " + c + " " + f + " " + Arrays.toString(array) + " " + z; }
    }

    static class Traced {
        static { trace(); }
        Traced() { trace(); }
    }

    public static class Isolated {
        private static int length(List<?> list, int more) { return more; }
    }

    static double sum(byte b, short s, long l, double d) { return b + s + l + d; }
    static long widened(long l) { return l; }
    static void nothing(String... texts) {}
    static Object fails(Object o) { return ((String) o).length(); }
    static Class<?> caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }

    static void trace() {
        System.out.println(Arrays.stream(new Throwable().getStackTrace()).map(StackTraceElement::getMethodName).toList());
    }

    static void call(Class<?> c, String name, Object receiver, Object... arguments) {
        try {
            Executable target = name.equals("new") ? c.getDeclaredConstructors()[0]
                    : Arrays.stream(c.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findAny().get();
            target.setAccessible(true);
            Object result = target instanceof Method m ? m.invoke(receiver, arguments) : ((Constructor<?>) target).newInstance(arguments);
            System.out.println(name + ": " + (result instanceof Traced ? "made" : result));
        } catch (Exception e) {
            System.out.println(name + ": " + e + (e instanceof InvocationTargetException ? " " + e.getCause().getClass() : " " + e.getCause()));
        }
    }

    public static void main(String[] args) throws Exception {
        Class<?> self = ReflectiveCalls.class;
        for (String name : List.of("name", "secret", "fixed")) call(Named.class, name, new Derived());
        for (String name : List.of("own", "shared")) call(Base.class, name, new Derived());
        call(self, "sum", null, (byte) 1, (byte) 2, 'a', 0.5f);
        call(self, "sum", null, 1, 2, 3, 4);
        for (Object argument : new Object[] {7, 'x', 1.0, true, "text", null}) call(self, "widened", "ignored", argument);
        call(self, "nothing", null, (Object) new String[0]);
        call(self, "nothing", null, "text");
        call(self, "fails", null, 1);
        call(self, "fails", null, (Object) null);
        call(self, "caller", null);
        call(self, "trace", null);

        call(Few.class, "new", null, 3, null);
        call(Few.class, "new", null, 3, "text");
        call(Few.class, "new", null, null, null);
        call(Many.class, "new", null, (byte) 1, 'c', 2L, new int[1], true);
        call(Many.class, "new", null, (byte) 1, 'c', 2L, new long[1], true);
        call(Traced.class, "new", null);

        byte[] bytes = self.getResourceAsStream("ReflectiveCalls$Isolated.class").readAllBytes();
        var loader = new ClassLoader(null) {
            final List<String> asked = new ArrayList<>();
            final Class<?> isolated = defineClass(null, bytes, 0, bytes.length);

            public Class<?> loadClass(String name) throws ClassNotFoundException {
                asked.add(name);
                return super.loadClass(name);
            }
        };
        call(loader.isolated, "length", null, List.of(), 5);
        System.out.println(loader.asked);
    }
}
