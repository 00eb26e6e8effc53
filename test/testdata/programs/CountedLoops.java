// releases: 21 25
import java.util.*;

/** Long counted loops at the edges of their types, across many strips, and running while another thread collects. */
public class CountedLoops {
    static long series(int from, int to) { long sum = 0; for (int i = from; i < to; i++) sum += i; return sum; }
    static int wideSeries(long from, long to) { int sum = 0; for (long i = from; i > to; i -= 7) sum += 3 * (int) i; return sum; }

    /** The counter may leap its limit, and then goes on from the other end. */
    static int leaping(int from, int to) {
        int hash = 0, trips = 0;
        for (int i = from; i <= to && trips < 3000; i += 5, trips++) hash = hash * 31 + i;
        return hash;
    }

    static int scatter(int[] a, long from, int count) {
        long i = from;
        try {
            for (; i < from + count; i++) a[(int) i] += (int) i * 3;
        } catch (ArrayIndexOutOfBoundsException e) {
            return (int) (from - i) - 1;
        }
        return count;
    }

    static void smear(short[] a, int gap, int count) { for (int i = 0; i < count; i++) a[i + gap] = (short) (a[i] + i); }
    static void fill(Object[] a, Object value) { for (int i = 0; i < a.length; i++) a[i] = value; }
    static void copy(Object[] to, Object[] from) { for (int i = 0; i < from.length; i++) to[i] = from[i]; }

    static void spin(int[] a) { for (long i = 0; i < Long.MAX_VALUE; i++) a[(int) i & 7] ^= (int) i; }

    public static void main(String[] args) throws Exception {
        int[] ints = new int[40_000];
        short[] shorts = new short[40_000];
        Object[] objects = new Object[100], others = new Object[100];
        long warm = 0;
        for (int i = 0; i < 3000; i++) {
            warm += series(0, i % 200) + wideSeries(i, 0) + leaping(0, i) + scatter(ints, 0, 100);
            smear(shorts, 50 + i % 50, 100);
            fill(objects, i);
            copy(others, objects);
        }
        System.out.println(warm + " " + series(0, 100) + " " + series(5, -5) + " " + series(Integer.MAX_VALUE - 70_000, Integer.MAX_VALUE));
        System.out.println(wideSeries(Long.MAX_VALUE, Long.MAX_VALUE - 9000) + " " + wideSeries(Long.MIN_VALUE + 707, Long.MIN_VALUE));
        System.out.println(leaping(Integer.MAX_VALUE - 999, Integer.MAX_VALUE - 1) + " " + leaping(Integer.MIN_VALUE, Integer.MIN_VALUE + 3));
        System.out.println(scatter(ints, 1L << 32, 39_999) + " " + scatter(ints, 39_000, 5000) + " " + Arrays.hashCode(ints));
        for (int gap : new int[] {64, 31, 1, 0}) smear(shorts, gap, 39_000);
        System.out.println(Arrays.hashCode(shorts));

        System.gc(); // the arrays are now old, so the stores must mark their cards
        fill(objects, new StringBuilder("young"));
        copy(others, objects);
        fill(objects, null);
        for (int i = 0; i < 300; i++) ints = new int[50_000];
        System.out.println(others[0] + " " + others[99]);
        try {
            copy(new String[100], others);
        } catch (ArrayStoreException e) {
            System.out.println("refused");
        }

        Thread.ofPlatform().daemon().start(() -> spin(new int[8]));
        for (int i = 0; i < 5; i++) {
            Thread.sleep(10);
            System.gc();
        }
        System.out.println("collected");
    }
}
