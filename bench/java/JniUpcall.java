/** A number of calls from C to Java. */
@Kernel.Sizes(small = 1, large = 500)
record JniUpcall(int size) implements Kernel {
    static { System.loadLibrary("kernels"); }

    native long callBack(int times);

    int scale(int value, double factor) { return (int) (value * factor); }

    static long twice(long value) { return 2 * value; }

    public long run() { return callBack(size); }
}
