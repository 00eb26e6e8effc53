// releases: 17 21 25
// vm: -Djdk.reflect.useNativeAccessorOnly=true
import java.lang.invoke.MethodHandles;
import java.lang.reflect.*;

/** Reflective calls that the VM makes itself, without method handles. */
public class NativeAccessors {
    interface Named { default String name() { return "interface"; } }
    abstract static class Base implements Named {}
    static class Derived extends Base {
        Derived(double d) { if (d < 0) throw new ArithmeticException("negative"); }
        @Override public String name() { return "derived"; }
        static byte sum(byte b, long j, float f, String s) { return (byte) (b + j + f + s.length()); }
    }

    static void show(java.util.concurrent.Callable<?> action) {
        try {
            System.out.println(action.call());
        } catch (Exception e) {
            System.out.println(e + (e instanceof InvocationTargetException ? " from " + e.getCause().getClass() : ""));
        }
    }

    public static void main(String[] args) throws Exception {
        Method sum = Derived.class.getDeclaredMethod("sum", byte.class, long.class, float.class, String.class);
        Method name = Named.class.getMethod("name");
        Constructor<Derived> make = Derived.class.getDeclaredConstructor(double.class);
        show(() -> sum.invoke(null, (byte) -100, 'a', -7L, "ab"));
        show(() -> sum.invoke(null, 1, 2, 3, ""));
        show(() -> sum.invoke(null, null, 2, 3, ""));
        show(() -> sum.invoke(null, (byte) 1, 2, 3, 4));
        show(() -> sum.invoke(null, (byte) 1, 2, 3, null));
        show(() -> sum.invoke(null));
        show(() -> name.invoke(make.newInstance(1)));
        show(() -> name.invoke("text"));
        show(() -> make.newInstance(-1f));
        show(() -> Base.class.getDeclaredConstructor().newInstance());
        show(() -> MethodHandles.class.getMethod("lookup").invoke(null));
    }
}
