/** Indices, casts and divisors that are often wrong, with handlers that only count. */
@Kernel.Sizes(small = 64, large = 20_000)
record FailedChecks(int size, int[] numbers, Object[] things) implements Kernel {
    FailedChecks(int size) { this(size, new int[12], new Object[] {"a", 1, null, "b"}); }

    public long run() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            try {
                sum += numbers[i & 15] + i / (i & 7) + ((String) things[i & 3]).length();
            } catch (RuntimeException e) {
                sum++;
            }
        }
        return sum;
    }
}
