import java.util.Random;

/** Sums of square roots, remainders, division by constants, bit operations and other functions of Math. */
@Kernel.Sizes(small = 100, large = 20_000)
record Arithmetic(double[] reals, int[] ints) implements Kernel {
    Arithmetic(int size) { this(new Random(size).doubles(size).toArray(), new Random(size).ints(size).toArray()); }

    public long run() {
        double sum = 0;
        long bits = 0;
        for (double x : reals) sum += Math.sqrt(Math.pow(x, 2) + Math.pow(1 - x, 2));
        for (double x : reals) sum += x * 1000 % 7 + Math.floor(x * 9) + Float.floatToFloat16((float) x);
        for (int n : ints) bits += n / 100 + n % 8;
        for (int n : ints) bits += Integer.bitCount(n) + Integer.numberOfLeadingZeros(n) + Integer.numberOfTrailingZeros(Integer.reverseBytes(n));
        return (long) sum + bits;
    }
}
