/** Tight loops whose trips cannot be told in advance, and so must poll. */
@Kernel.Sizes(small = 64, large = 4096)
record Uncounted(byte[] text, long[] words, int[] next) implements Kernel {
    Uncounted(int size) {
        this(new byte[size], new long[size / 16], new int[size]);
        java.util.Arrays.setAll(words, i -> (i + 1) * 0x9e3779b97f4a7c15L);
        java.util.Arrays.setAll(next, i -> (i + 1) % size);
        text[size - 1] = 1;
    }

    public long run() {
        long sum = 0;
        for (long word : words) for (long rest = word; rest != 0; rest &= rest - 1) sum += rest;
        for (long word : words) for (long rest = word; rest != 0; rest >>>= 1) sum += rest & 1;
        int slot = 0, mask = text.length - 1;
        while (text[slot] == 0) slot = slot + 1 & mask;
        for (int at = next[0]; at != 0; at = next[at]) sum += at;
        return sum + slot;
    }
}
