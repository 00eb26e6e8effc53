// releases: 17 21 25
/** The corners of integer and floating-point arithmetic. Operands come from arrays, so that javac folds nothing. */
public class Numbers {
    static final int[] INTS = {0, 1, -1, 7, -7, 33, Integer.MIN_VALUE, Integer.MAX_VALUE};
    static final long[] LONGS = {0, 1, -1, 65, 1L << 32, Long.MIN_VALUE, Long.MAX_VALUE};
    static final double[] DOUBLES = {0.0, -0.0, 1.5, -2.5, 3e9, -1e19, Double.MIN_VALUE, Double.NaN, 1 / 0.0};

    static long ints(int a, int b) {
        long sum = (a + b) * 31L + (a - b) * 37L + a * b + (a << b) + (a >> b) * 3L + (a >>> b) * 5L + (byte) a + (char) a + (short) b;
        return b == 0 ? sum : sum + a / b * 7L + a % b;
    }

    static long longs(long a, long b) {
        long sum = a * b + (a << b) + (a >> b) * 3 + (a >>> b) * 5 + (int) a + Long.compare(a, b);
        return b == 0 ? sum : sum + a / b * 7 + a % b;
    }

    static long doubles(double a, double b) {
        float x = (float) a, y = (float) b;
        int order = (a < b ? 1 : 0) | (a > b ? 2 : 0) | (a == b ? 4 : 0) | (x <= y ? 8 : 0) | (x >= y ? 16 : 0);
        return order + Double.doubleToLongBits(a / b) * 3 + Double.doubleToLongBits(a % b) * 5 + Float.floatToIntBits(x % y)
            + Double.doubleToLongBits(Math.min(a, b)) * 7 + Float.floatToIntBits(Math.max(x, y)) + Float.floatToIntBits(x * y - x);
    }

    static long all() {
        long hash = 0;
        for (int a : INTS) for (int b : INTS) hash = hash * 1000003 + ints(a, b);
        for (long a : LONGS) for (long b : LONGS) hash = hash * 1000003 + longs(a, b);
        for (double a : DOUBLES) for (double b : DOUBLES) hash = hash * 1000003 + doubles(a, b);
        return hash;
    }

    public static void main(String[] args) {
        for (double d : DOUBLES) System.out.println(d + " " + (int) d + " " + (long) d + " " + (float) d + " " + (int) (float) d + " " + -d);
        for (long l : LONGS) System.out.println(l + " " + (float) l + " " + (double) l + " " + l / LONGS[2]);
        long first = all();
        System.out.println(first);
        for (int i = 0; i < 400; i++) if (all() != first) System.out.println("changed in round " + i);
    }
}
