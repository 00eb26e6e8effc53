/** Counted loops that do not vectorise, and gain from unrolling and rare polls. */
@Kernel.Sizes(small = 40, large = 8192)
record Scans(byte[] bytes, int[] sums, int[] counts) implements Kernel {
    Scans(int size) { this(Kernel.randomBytes(size), new int[size], new int[256]); }

    public long run() {
        for (int i = 1; i < sums.length; i++) sums[i] = sums[i - 1] + (bytes[i] & 255);
        for (byte b : bytes) counts[b & 255]++;
        int found = 0, sought = sums[sums.length - 2];
        while (found < sums.length && sums[found] != sought) found++;
        for (int shift = 0; shift < 32; shift += 8) found += sought >>> shift & 255;
        return found;
    }
}
