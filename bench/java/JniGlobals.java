/** C makes a number of global references, and deletes them. */
@Kernel.Sizes(small = 1, large = 1_000)
class JniGlobals implements Kernel {
    static { System.loadLibrary("kernels"); }

    final int size;

    JniGlobals(int size) { this.size = size; }

    native int holdAndDrop(int count);

    public long run() { return holdAndDrop(size); }
}
