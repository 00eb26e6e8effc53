/** Loops with a branch and a check that never change while they run: unswitching and peeling. */
@Kernel.Sizes(small = 40, large = 8192)
record Invariants(int[] from, int[] to) implements Kernel {
    Invariants(int size) { this(new java.util.Random(size).ints(size).toArray(), new int[size]); }

    void transform(boolean doubles) {
        for (int i = 0; i < to.length; i++) {
            if (doubles) to[i] = 2 * from[i];
            else to[i] += from[i] >> 3;
        }
    }

    int follow(int[] stop) {
        int at = 0, steps = 0;
        do {
            if (stop != null) return -1;
            at = (at + (from[at] & 1)) + 1;
            steps++;
        } while (at < from.length);
        return steps;
    }

    public long run() {
        transform(true);
        transform(false);
        return to[to.length / 2] + follow(null);
    }
}
