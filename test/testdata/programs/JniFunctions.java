// releases: 17 21 25
import java.lang.reflect.*;
import java.nio.ByteBuffer;
import java.util.*;

/** Each family of JNI functions, with its usual failures. */
public class JniFunctions {
    interface Named { default String name() { return "default"; } int CONSTANT = Integer.parseInt("7"); }
    static class Base implements Named {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l;
        static byte sb; static char sc; static long sj; static float sf; static Object sl;
        Base() {}
        Base(int i, double d) { this.i = i; this.d = d; }
        String who() { return "base"; }
    }
    static class Derived extends Base { @Override String who() { return "derived"; } }
    abstract static class Abstract {}

    static String many(int a, float b, long c, double d, byte e, char f, short g, boolean h, Object i, float j, double k, double l,
            double m, double n, double o, double p, int q) {
        return Arrays.asList(a, b, c, d, e, (int) f, g, h, i, j, k, l, m, n, o, p, q).toString();
    }
    static float third(float x) { return x / 3; }
    static void collect() { System.gc(); }

    static native String fields(Base base);
    static native String calls(Derived derived);
    static native String manyArguments(int form);
    static native Object create(Class<?> type, boolean construct);
    static native String arrays(int[] ints, double[] doubles);
    static native void region(byte[] bytes, int start, int count);
    static native Object store(Object[] array, int index, Object value);
    static native String strings(String text);
    static native String references(Object live);
    static native int manyLocals(int count);
    static native long critical(byte[] bytes, String text);
    static native byte[] allocateInCritical(byte[] bytes, Runnable action);
    static native ByteBuffer buffers(ByteBuffer direct, Object heap);
    static native Object reflect(Member member);
    static native Class<?> find(String name);
    static native boolean lock(Object lock);
    static native void unlock(Object lock);
    static native boolean truth(int value);
    static native String 名_$x(String[] text);
    static native int rebound();
    static native int rebind(boolean register);
    static synchronized native void throwLocked(Throwable thrown);

    interface Action { Object run() throws Exception; }
    static void show(String label, Action action) {
        try {
            System.out.println(label + " = " + action.run());
        } catch (Throwable t) {
            System.out.println(label + " threw " + t.getClass().getName());
        }
    }

    public static void main(String[] args) {
        System.loadLibrary("JniFunctions");
        Base base = new Derived();
        show("fields", () -> fields(base));
        show("in Java", () -> Arrays.asList(base.z, base.b, (int) base.c, base.s, base.i, base.j, base.f, base.d, base.l,
            Base.sb, (int) Base.sc, Base.sj, Base.sf, Base.sl));
        show("calls", () -> calls(new Derived()));
        for (int form : new int[] {0, 1}) show("many arguments", () -> manyArguments(form));
        show("constructed", () -> ((Base) create(Base.class, true)).d);
        show("allocated", () -> ((Base) create(Base.class, false)).d);
        show("abstract", () -> create(Abstract.class, false));
        int[] ints = {1, 2, 3, 4};
        double[] doubles = {0.5, 1.5};
        show("arrays", () -> arrays(ints, doubles) + Arrays.toString(ints) + Arrays.toString(doubles));
        for (int[] r : new int[][] {{4, 0}, {1, 3}, {2, 3}, {-1, 1}, {1, -1}, {5, 0}, {1, Integer.MAX_VALUE}}) {
            show("region " + Arrays.toString(r), () -> { byte[] b = new byte[4]; region(b, r[0], r[1]); return Arrays.toString(b); });
        }
        show("store", () -> store(new String[2], 1, "kept"));
        show("store outside", () -> store(new String[2], 2, "lost"));
        show("store wrong type", () -> store(new String[2], 0, 1));
        try {
            store(new int[3][1], 2, "flat");
        } catch (ArrayStoreException e) {
            System.out.println(e.getMessage());
        }
        show("latin", () -> strings("caf\u00e9 x"));
        show("wide", () -> strings("a\u20ac\0bc"));
        show("short", () -> strings("a"));
        show("plain", () -> strings("plain text"));
        show("references", () -> references(base));
        show("many locals", () -> manyLocals(200_000));
        show("critical", () -> critical(new byte[] {1, 2, 3}, "ab\u20ac"));
        var kept = new ArrayList<String>();
        show("calls in critical", () -> allocateInCritical(new byte[1], () -> {
            for (int i = 0; i < 300; i++) kept.add("sum " + critical(new byte[] {1, 2, (byte) i}, "abc"));
        })[0]);
        System.gc();
        show("made in critical", kept::hashCode);
        show("buffers", () -> buffers(ByteBuffer.allocateDirect(5).put(1, (byte) 9), ByteBuffer.allocate(5)).get(0));
        show("method", () -> reflect(Base.class.getDeclaredMethod("who")));
        show("constructor", () -> reflect(Base.class.getDeclaredConstructor(int.class, double.class)));
        show("field", () -> reflect(Base.class.getDeclaredField("j")));
        for (String name : List.of("JniFunctions$Base", "[[I", "[Ljava/lang/String;", "Absent", "java.lang.String")) show(name, () -> find(name));
        show("lock", () -> lock(base) + " " + Thread.holdsLock(base));
        show("unlock unowned", () -> { unlock(base); return null; });
        show("truth", () -> truth(2) + " " + truth(256));
        show("mangled", () -> 名_$x(new String[] {"first"}));
        show("rebound", () -> rebound() + " " + rebind(true) + " " + rebound() + " " + rebind(false) + " " + rebound());
        show("throw", () -> { throwLocked(new ArithmeticException()); return null; });
        show("still locked", () -> Thread.holdsLock(JniFunctions.class));
    }
}
