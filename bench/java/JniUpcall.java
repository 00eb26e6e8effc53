/** A number of calls from C to Java. */
@Kernel.Sizes(small = 1, large = 500)
class JniUpcall implements Kernel {
    static { System.loadLibrary("kernels"); }

    final int size;

    JniUpcall(int size) { this.size = size; }

    native long callBack(int times);

    int scale(int value, double factor) { return (int) (value * factor); }

    static long twice(long value) { return 2 * value; }

    public long run() { return callBack(size); }
}
