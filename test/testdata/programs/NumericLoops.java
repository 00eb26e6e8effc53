import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;

/** Remainders, ordered sums, strides that are not constant, matrices and buffers give the interpreter's results. */
public class NumericLoops {
    static final double[] SPECIAL = {0, -0.0, 1, -1, 0.1, 7, -21, 1e-310, -3e-320, 1e18, -1e300, 0x1p53, 16777217, Double.NaN, 1 / 0.0, -1 / 0.0};
    static final double[] DOUBLES = new Random(1).doubles(200, 0.001, 1e6).toArray();
    static final float[] FLOATS = new float[200];
    static final int LATE = 7990;

    static long remainders(int n) {
        double a = n % 3 == 0 ? SPECIAL[n / 3 % 16] : DOUBLES[n % 200] * (n % 5 - 2), b = n % 2 == 0 ? SPECIAL[n / 48 % 16] : DOUBLES[n % 199];
        int i = (int) a;
        long l = (long) a;
        return Double.hashCode(a % b) * 31L + Float.hashCode((float) a % (float) b) + Double.hashCode(Math.pow(a, 2))
            + i % 2 + i % -8 * 3 + l % 4 * 5 + l % (1L << 40) + i / 2 + l / -2 + (i % 4 == 0 ? 11 : 0) + (l % 2 != 0 ? 13 : 0);
    }

    static long orderedSums(int n) {
        double up = -0.0, zero = -0.0;
        float down = n;
        for (int i = n % 5; i < n % 61; i++) up += Math.sqrt(DOUBLES[i]);
        for (int i = n % 67; i >= 0; i--) down = FLOATS[i] / (i + 1) + down;
        for (int i = 0; i < n % 43; i++) zero += -0.0 / DOUBLES[i];
        return Double.doubleToLongBits(up) + Float.floatToIntBits(down) + Double.hashCode(zero);
    }

    static long strides(int n) {
        int[] marks = new int[100];
        int step = n < LATE ? 1 + n % 4 : new int[] {-3, Integer.MAX_VALUE, 0x7fff_ffb0}[n % 3], limit = n == LATE - 1 ? 110 : 100, trips = 0;
        try {
            for (int i = 5 + n % 2 * 90 * (n / LATE); i < limit; i += step) marks[i] = ++trips;
        } catch (ArrayIndexOutOfBoundsException e) {
            return e.getMessage().hashCode() + trips;
        }
        return Arrays.hashCode(marks);
    }

    static long matrices(int n) {
        int rows = n == LATE ? -1 : n == LATE + 1 ? 3000 : n % 4, columns = n > LATE + 3 ? -2 : n % 11;
        try {
            long[][] wide = new long[rows][columns];
            byte[][] narrow = new byte[columns][rows];
            String[][][] deep = new String[rows][columns][];
            for (int i = 0; i < rows; i++) for (int j = 0; j < columns; j++) wide[i][j] += ++narrow[j][i] + i - j;
            return Arrays.deepHashCode(new Object[] {wide, narrow, deep}) + (rows > 0 ? deep[0].getClass().getName().hashCode() : 0);
        } catch (NegativeArraySizeException e) {
            return e.getMessage().hashCode();
        }
    }

    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(512).order(ByteOrder.nativeOrder()), HEAP = ByteBuffer.allocate(512).order(ByteOrder.nativeOrder());

    static long direct(int n) {
        long sum = 0;
        int shift = n % 41;
        for (int i = n % 3; i < 300; i += 4) DIRECT.putInt(i, i + n);
        for (int i = 20; i < 300; i += 2) DIRECT.putShort(i - 20 + shift, (short) (DIRECT.getShort(i) + 1));
        for (int i = 0; i < n % 400; i += 8) sum += DIRECT.getLong(i);
        return sum;
    }

    static long onHeap(int n) {
        byte[] array = HEAP.array();
        long sum = 0;
        for (int i = n % 3; i < 300; i += 4) HEAP.putInt(i, i + n);
        for (int i = 20; i < 300; i++) array[i - 20 + n % 41] = (byte) (HEAP.get(i) + 1);
        for (int i = 0; i < 100; i++) HEAP.putInt(4 * i + n % 7, array[i] * 3);
        for (int i = 400; i > n % 400; i -= 2) sum += HEAP.getChar(i);
        return sum;
    }

    static void report(String name, IntToLongFunction f) {
        long hash = 0;
        for (int n = 0; n < 8000; n++) hash = hash * 31 + f.applyAsLong(n);
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        for (int i = 0; i < FLOATS.length; i++) FLOATS[i] = (float) DOUBLES[i];
        report("remainders", NumericLoops::remainders);
        report("orderedSums", NumericLoops::orderedSums);
        report("strides", NumericLoops::strides);
        report("matrices", NumericLoops::matrices);
        report("direct", NumericLoops::direct);
        report("onHeap", NumericLoops::onHeap);
    }
}
