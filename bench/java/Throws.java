/** Exceptions, with their stack traces, thrown across a few frames. */
class Throws implements Kernel {
    static int check(int value, int depth) {
        if (depth > 0) return check(value, depth - 1) + 1;
        if (value % 8 == 0) throw new IllegalArgumentException();
        return value;
    }

    public long run() {
        long sum = 0;
        for (int i = 0; i < 40_000; i++) {
            try {
                sum += check(i, 4);
            } catch (IllegalArgumentException e) {
                sum--;
            }
        }
        return sum;
    }
}
