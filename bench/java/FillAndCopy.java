/** Loops that only fill or copy arrays. */
@Kernel.Sizes(small = 40, large = 8192)
record FillAndCopy(String[] names, String[] copies, long[] longs) implements Kernel {
    FillAndCopy(int size) { this(new String[size], new String[size], new long[size]); }

    public long run() {
        for (int i = 0; i < names.length; i++) names[i] = "name";
        for (int i = 0; i < names.length; i++) copies[i] = names[i];
        for (int i = 0; i < longs.length; i++) longs[i] = 7;
        for (int i = longs.length - 1; i > 0; i--) longs[i] = longs[i - 1];
        return copies[copies.length / 2].length() + longs[1];
    }
}
