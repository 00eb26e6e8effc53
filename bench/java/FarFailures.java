/** Failed checks whose exceptions leave the compiled method, as the call has too many targets to be inlined. */
@Kernel.Sizes(small = 64, large = 20_000)
record FarFailures(int size, java.util.function.IntUnaryOperator[] steps) implements Kernel {
    static final int[] NUMBERS = new int[8];
    static final Object[] TEXTS = {"a", null}, THINGS = {"a", 1};

    FarFailures(int size) {
        this(size, new java.util.function.IntUnaryOperator[] {
            n -> NUMBERS[n & 15], n -> n / (n & 1), n -> ((String) TEXTS[n & 1]).length(), n -> ((String) THINGS[n & 1]).length()});
    }

    public long run() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            try {
                sum += steps[i & 3].applyAsInt(i >> 2);
            } catch (RuntimeException e) {
                sum++;
            }
        }
        return sum;
    }
}
