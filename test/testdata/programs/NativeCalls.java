// releases: 17 21 25
// vm: --enable-native-access=ALL-UNNAMED
/** A user's JNI library: arguments of every type, arrays, strings, callbacks, exceptions and an attached thread. */
public class NativeCalls {
    int field = 40;

    static native double mix(byte a, float b, long c, double d, short e, char f, boolean g, int h, int i, float j, long k);
    static native void square(int[] values);
    static native void fail(String message);
    static native void callFromNewThread();
    native String describe(String name);
    static native void missing();

    String format(String name, int value) {
        System.gc();
        return name + "=" + value;
    }

    static void attached() { System.out.println("called on " + Thread.currentThread().getName()); }

    public static void main(String[] args) {
        System.loadLibrary("NativeCalls");
        double sum = 0;
        for (int i = 0; i < 20_000; i++) sum += mix((byte) -1, 0.5f, 1L << 40, i, (short) -2, '\uffff', true, 3, i, 0.25f, -5);
        int[] values = {1, -2, 3};
        square(values);
        System.out.println(sum + " " + java.util.Arrays.toString(values) + " " + new NativeCalls().describe("field"));
        callFromNewThread();
        for (Runnable failing : new Runnable[] {() -> fail("from C"), NativeCalls::missing}) {
            try {
                failing.run();
            } catch (IllegalStateException | UnsatisfiedLinkError e) {
                System.out.println(e + " " + e.getStackTrace()[0]);
            }
        }
    }
}
