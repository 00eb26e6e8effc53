import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;

/** Division, ordered sums, strides that are not constant, bytes, matrices and buffers give the interpreter's results. */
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
            + Double.hashCode(a / 4 + a / 0x1p1022) + Double.hashCode(a / 0x1p1023) + Double.hashCode(a / 0x1p-1022) + Float.hashCode((float) a / 0x1p126f / -2f)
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

    static final int[] INTS = new Random(2).ints(100).map(n -> n % 9 == 0 ? Integer.MIN_VALUE : n % 9 == 1 ? Integer.MAX_VALUE : n >> n % 9 * 3).toArray();

    static long quotients(int n) {
        int[] out = new int[n % 100];
        for (int i = 0; i < out.length; i++) out[i] = (INTS[i] + n / 2) / 7 + INTS[i] % 1000;
        for (int i = 0; i < out.length; i++) out[i] ^= ((INTS[i] + n) & 0x7fff) / 100 + (INTS[i] & 0x7fff) % 40_000 + (INTS[i] >>> 1) / 3;
        for (int i = 0; i < out.length; i++) out[i] += INTS[i] % 8 + INTS[i] / Integer.MAX_VALUE + (INTS[i] & 255) / 1_000_000;
        return Arrays.hashCode(out);
    }

    static int position;

    static long bytes(int n) {
        byte[] b = new byte[n == LATE ? 21 : 40];
        long v = n * 0x9e3779b97f4a7c15L;
        int i = n % 3, w = (int) (v >> 20);
        try {
            for (int k = 0; k < 8; k++) b[i + k] = (byte) (v >>> 8 * k);
            for (int k = 3; k >= 0; k--) b[i + 8 + k] = (byte) (v >> 40 - 8 * k & 0xff);
            b[i + 12] = (byte) (w >> 8);
            b[i + 13] = (byte) w;
            b[i + 14] = (byte) (w >> 20);
            b[i + 15] = (byte) (w >> 28);
            position = 20;
            for (int k = 0; k < 4; k++) b[position++] = (byte) (w >>> 24 - 8 * k);
            b[30] = -1;
            b[31] = 2;
            b[32] = (byte) w;
            b[34] = b[33];
            b[33] = (byte) (w >> 8);
        } catch (ArrayIndexOutOfBoundsException e) {
            b[0]++;
        }
        return Arrays.hashCode(b) + position;
    }

    static final class Cursor {
        int at, limit;
        double total;
        Cursor last;
    }

    static final Cursor ONE = new Cursor(), OTHER = new Cursor();

    static long scan(Cursor c, Cursor seen, int n) {
        c.limit = n >= LATE ? 101 : n % 100;
        try {
            for (c.at = position = 0; c.at < c.limit; position += 2) {
                if (INTS[c.at++] % 3 == 0) c.last = c.last == c ? seen : c;
                c.total = c.total / 2 + position;
                seen.total += 1;
            }
        } catch (ArrayIndexOutOfBoundsException e) {
            position--;
        }
        return c.at + position + Double.hashCode(c.total) + (c.last == c ? 1 : 0);
    }

    static long fields(int n) { return scan(ONE, n % 2 == 0 ? ONE : OTHER, n); }

    static long halves(int n) {
        float widened = Float.float16ToFloat((short) (n * 41)), any = (float) (n % 2 == 0 ? SPECIAL[n / 2 % 16] : DOUBLES[n % 200] / n / -n);
        return Float.floatToIntBits(widened) + Float.floatToFloat16(any) + (Float.isNaN(widened) ? 0 : Float.floatToFloat16(widened * 1.0005f));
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
        report("quotients", NumericLoops::quotients);
        report("bytes", NumericLoops::bytes);
        report("halves", NumericLoops::halves);
        report("fields", NumericLoops::fields);
        report("matrices", NumericLoops::matrices);
        report("direct", NumericLoops::direct);
        report("onHeap", NumericLoops::onHeap);
    }
}
