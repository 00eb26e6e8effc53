/** C makes a number of global references, and deletes them. */
@Kernel.Sizes(small = 1, large = 1_000)
record JniGlobals(int size) implements Kernel {
    static { System.loadLibrary("kernels"); }

    native int holdAndDrop(int count);

    public long run() { return holdAndDrop(size); }
}
