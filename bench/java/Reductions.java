/** Sums, maxima and counts over an array, and a sum that has a formula. */
@Kernel.Sizes(small = 40, large = 8192)
record Reductions(int[] values) implements Kernel {
    Reductions(int size) { this(new java.util.Random(size).ints(size).toArray()); }

    public long run() {
        long sum = 0, series = 0;
        int largest = 0, negative = 0;
        for (int value : values) sum += value;
        for (int value : values) largest = Math.max(largest, value);
        for (int value : values) if (value < 0) negative++;
        for (int i = 0; i < values.length; i++) series += i;
        return sum + largest + negative + series;
    }
}
