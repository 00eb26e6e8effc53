/** Indices that are offset, scaled, reversed and masked: range-check elimination. */
@Kernel.Sizes(small = 64, large = 8192)
record Bounds(int[] values) implements Kernel {
    Bounds(int size) { this(new java.util.Random(size).ints(size).toArray()); }

    public long run() {
        int[] a = values;
        int n = a.length, hash = 0;
        for (int i = 1; i < n - 1; i++) hash = (hash >>> 1) + a[i - 1] - 2 * a[i] + a[i + 1];
        for (int i = 0; i < n / 2; i++) hash = (hash >>> 1) + (a[2 * i + 1] ^ a[n - 1 - i]);
        for (int i = 0; i < n; i++) hash += a[(hash + i) & n - 1];
        return hash;
    }
}
