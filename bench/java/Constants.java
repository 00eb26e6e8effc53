/** A scale and a shift that a loop seems to change, but never does: conditional constant propagation. */
@Kernel.Sizes(small = 40, large = 8192)
record Constants(int[] values) implements Kernel {
    Constants(int size) { this(new java.util.Random(size).ints(size).toArray()); }

    public long run() {
        int scale = 1, shift = 0, sum = 0;
        for (int value : values) {
            sum += value / scale >> shift;
            shift = scale - 1;
            scale = scale == 1 ? 1 << shift : value | 1;
        }
        return sum;
    }
}
