/** Exceptions, with their stack traces, thrown across frames. */
@Kernel.Sizes(small = 2, large = 50)
record Throws(int size) implements Kernel {
    static int check(int value, int depth) {
        if (depth > 0) return check(value, depth - 1) + 1;
        if (value % 8 == 0) throw new IllegalArgumentException();
        return value;
    }

    public long run() {
        long sum = 0;
        for (int i = 0; i < 400; i++) {
            try {
                sum += check(i, size);
            } catch (IllegalArgumentException e) {
                sum--;
            }
        }
        return sum;
    }
}
