/** A loop that computes on every trip what it needs on few, and what it needs only once: global code motion. */
@Kernel.Sizes(small = 200, large = 8192)
record Motion(int[] values, int seed) implements Kernel {
    Motion(int size) { this(new java.util.Random(size).ints(size).toArray(), size); }

    public long run() {
        long sum = 0;
        for (int value : values) {
            double distance = Math.sqrt((double) value * value + seed);
            if ((value & 63) == 0) sum += (long) distance;
            sum = sum * 3 + (value ^ seed * seed * 31);
        }
        return sum;
    }
}
