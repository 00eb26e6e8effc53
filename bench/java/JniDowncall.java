import java.util.Random;

/** Calls to C, which copies a region of an array. */
@Kernel.Sizes(small = 4, large = 1_024)
class JniDowncall implements Kernel {
    static { System.loadLibrary("kernels"); }

    final int[] values;

    JniDowncall(int size) { values = new Random(1).ints(size).toArray(); }

    static native int add(int a, int b);

    static native int last(int[] values);

    public long run() { return add(last(values), 1); }
}
