// releases: 21 25
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToLongFunction;
import java.util.stream.DoubleStream;

/** Rounding, signs, halves and reversed bytes give the interpreter's results at their edges, one by one and in vectorised loops. */
public class Lanewise {
    static final double[] DOUBLES = DoubleStream.concat(
            DoubleStream.of(0, 0.25, 0.5, 1, 1.5, 2.5, 6, 1e-20, 1e-42, 0x1p22 + 0.5, 0x1p23 - 0.5, 0x1p23 + 1, 0x1p24, 0x1p31 - 0.5, 0x1p31,
                0x1p51 + 0.5, 0x1p52 - 0.5, 0x1p52 + 1, 0x1p53, 0x1p63, Float.MAX_VALUE, 1 / 0.0, Double.NaN),
            new Random(1).doubles(4, 0, 1000))
        .flatMap(d -> DoubleStream.of(d, Math.nextUp(d), Math.nextDown(d), Math.nextUp((float) d), Math.nextDown((float) d)))
        .flatMap(d -> DoubleStream.of(d, -d)).toArray();
    static final int COUNT = DOUBLES.length;
    static final float[] FLOATS = new float[COUNT];
    static final long[] LONGS = new Random(2).longs(COUNT).toArray();
    static final ByteBuffer HEAP = ByteBuffer.allocate(400), DIRECT = ByteBuffer.allocateDirect(400);

    static long single(int n) {
        double d = DOUBLES[n % COUNT];
        float f = FLOATS[n % COUNT];
        return Math.round(d) * 3 + StrictMath.round(f) * 5L + Double.doubleToLongBits(Math.signum(d)) + Float.floatToIntBits(Math.signum(f))
            + Math.round(-0.5) + Math.round(0.49999997f) + (long) Math.signum(-3f) + Double.hashCode(d % 2) * 7L + Float.hashCode(f % -0.5f);
    }

    static long rounded(int n) {
        int from = n % COUNT, to = Math.min(from + n % 41, COUNT);
        long[] longs = new long[COUNT];
        int[] ints = new int[COUNT];
        byte[] bytes = new byte[COUNT];
        long sum = 0;
        for (int i = from; i < to; i++) longs[i] = Math.round(DOUBLES[i]);
        for (int i = from; i < to; i++) ints[i] = Math.round(FLOATS[i]);
        for (int i = to - 1; i >= from; i--) bytes[i] = (byte) Math.round(FLOATS[i] * 255);
        for (int i = from; i < to; i++) sum += (int) Math.round(DOUBLES[i]);
        return Arrays.deepHashCode(new Object[] {longs, ints, bytes}) + sum;
    }

    static long signs(int n) {
        int from = n % COUNT, to = Math.min(from + n % 41, COUNT);
        double[] doubles = new double[COUNT];
        float[] floats = new float[COUNT];
        for (int i = from; i < to; i++) doubles[i] = Math.signum(DOUBLES[i]);
        for (int i = from; i < to; i++) floats[i] = Math.signum(FLOATS[i]);
        return Arrays.hashCode(doubles) * 31L + Arrays.hashCode(floats);
    }

    static long halves(int n) {
        int from = n % COUNT, to = Math.min(from + n % 41, COUNT);
        short[] shorts = new short[COUNT];
        float[] floats = new float[COUNT];
        double[] doubles = new double[COUNT];
        long sum = 0;
        for (int i = from; i < to; i++) shorts[i] = Float.floatToFloat16(FLOATS[i]);
        for (int i = to - 1; i >= from; i--) floats[i] = Float.float16ToFloat(shorts[i]) + Float.float16ToFloat((short) (i * n));
        for (int i = from; i < to; i++) doubles[i] = Float.float16ToFloat((short) LONGS[i]);
        for (int i = from; i < to; i++) sum += Float.floatToFloat16((float) (LONGS[i] >> 46) / n);
        return Arrays.hashCode(floats) * 31L + Arrays.hashCode(doubles) + sum;
    }

    static long reversed(int n) {
        long[] longs = new long[n % 70];
        int[] ints = new int[n % 70];
        short[] shorts = new short[n % 70];
        for (int i = 0; i < longs.length; i++) longs[i] = Long.reverse(LONGS[i] + n);
        for (int i = 0; i < ints.length; i++) ints[i] = Integer.reverse(i * n) + (int) Long.reverseBytes(LONGS[i]);
        for (int i = shorts.length - 1; i >= 0; i--) shorts[i] = Short.reverseBytes((short) ints[i]);
        return Arrays.deepHashCode(new Object[] {longs, ints, shorts});
    }

    static long bigEndian(int n) {
        long sum = 0;
        for (int i = n % 3; i < 300; i += 4) HEAP.putInt(i, i * n);
        for (int i = 20; i < 300; i += 2) HEAP.putChar(i - 20 + n % 41, (char) (HEAP.getChar(i) + 1));
        for (int i = 0; i < n % 300; i += 8) sum += HEAP.getLong(i);
        return sum;
    }

    static long bulk(int n) {
        int count = n % 37;
        int[] ints = new int[2 * count];
        short[] shorts = new short[count];
        DIRECT.position(n % 5).asLongBuffer().put(LONGS, n % 100, count);
        DIRECT.position(n % 3).asIntBuffer().get(ints);
        DIRECT.asShortBuffer().get(shorts);
        return Arrays.hashCode(ints) * 31L + Arrays.hashCode(shorts);
    }

    static void report(String name, IntToLongFunction f) {
        long hash = 0;
        for (int n = 0; n < 4000; n++) hash = hash * 31 + f.applyAsLong(n);
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        for (int i = 0; i < COUNT; i++) FLOATS[i] = (float) DOUBLES[i];
        report("single", Lanewise::single);
        report("rounded", Lanewise::rounded);
        report("signs", Lanewise::signs);
        report("halves", Lanewise::halves);
        report("reversed", Lanewise::reversed);
        report("bigEndian", Lanewise::bigEndian);
        report("bulk", Lanewise::bulk);
    }
}
