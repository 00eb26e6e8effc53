// releases: 17 21 25
import java.lang.invoke.MethodHandle;
import java.util.*;

/** JNI functions that are given odd names, nulls or a pending exception. */
public class JniEdges {
    static class Base { int x; static int y = 1; static void plain() {} static native int bound(); }
    static class Derived extends Base { static int x; int y; }
    static class Defined {}

    static Object list(boolean z, byte b, char c, short s, int i, float f) { return List.of(z, b, (int) c, s, i, f); }

    static native Class<?> find(String name);
    static native Object method(Class<?> type, String name, String descriptor, boolean isStatic);
    static native Object field(Class<?> type, String name, String descriptor, boolean isStatic);
    static native int bind(Class<?> type, String name, String descriptor);
    static native Class<?> define(String name, ClassLoader loader, byte[] bytes, int length);
    static native int blankLength();
    static native int enter(Object lock);
    static native int leave(Object lock);
    static native String nulls();
    static native void cleanUp(Throwable thrown, Object lock, byte[] bytes);
    static native Object throughArray();

    static void show(String label, java.util.concurrent.Callable<Object> action) {
        try {
            System.out.println(label + " = " + action.call());
        } catch (Throwable t) {
            System.out.println(label + " threw " + t.getClass().getName());
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniEdges");
        for (String name : new String[] {null, "", "[", "[L", "[L;", "[V", "[II", "[Ljava/lang/String", "L;", "I", "a//b", "JniEdges;"}) {
            show("class " + name, () -> find(name));
        }
        show("inherited initialiser", () -> method(Derived.class, "<clinit>", "()V", true));
        show("no name", () -> method(Derived.class, null, "()V", false));
        show("polymorphic", () -> method(MethodHandle.class, "invoke", "(I)I", false));
        show("behind a static field", () -> field(Derived.class, "x", "I", false));
        show("behind an instance field", () -> field(Derived.class, "y", "I", true));
        show("no type", () -> field(Derived.class, "y", "", false));
        show("bound in a subclass", () -> bind(Derived.class, "bound", "()I") + Base.bound());
        show("bound, not native", () -> bind(Derived.class, "plain", "()V"));
        show("bound, malformed", () -> bind(Derived.class, "bound", "("));

        byte[] file = JniEdges.class.getResourceAsStream("JniEdges$Defined.class").readAllBytes();
        show("defined without a name", () -> define(null, new ClassLoader() {}, file, file.length));
        show("defined under another name", () -> define("Other", new ClassLoader() {}, file, file.length));
        show("defined from nothing", () -> define("Other", new ClassLoader() {}, file, 0));

        Object first = new Object(), second = new Object();
        show("held across calls", () -> {
            synchronized (first) { enter(second); }
            String held = Thread.holdsLock(first) + " " + Thread.holdsLock(second);
            synchronized (first) { leave(second); }
            return held + " " + Thread.holdsLock(second);
        });
        show("null lock", () -> enter(null));
        show("a String that was only allocated", JniEdges::blankLength);
        show("nulls", JniEdges::nulls);
        byte[] bytes = new byte[1];
        show("pending", () -> { cleanUp(new ArithmeticException(), first, bytes); return null; });
        System.out.println("cleaned up = " + bytes[0] + " " + Thread.holdsLock(first));
        for (int i = 0; i < 2; i++) show("through an array", JniEdges::throughArray); // the second call is in machine code
    }
}
