/** Failed checks whose exceptions the handler keeps. */
@Kernel.Sizes(small = 64, large = 20_000)
record KeptFailures(int size, int[] numbers, Object[] things, Exception[] log) implements Kernel {
    KeptFailures(int size) { this(size, new int[12], new Object[] {"a", 1, null, "b"}, new Exception[16]); }

    public long run() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            try {
                sum += numbers[i & 15] + i / (i & 7) + ((String) things[i & 3]).length();
            } catch (RuntimeException e) {
                log[i & 15] = e;
            }
        }
        return sum;
    }
}
