// releases: 17 21 25
/** Every kind of call, with more arguments than registers, at sites that see one, two and many receivers. */
public class Calls {
    interface Named { default String name() { return "named"; } int size(); }
    interface Titled extends Named { default String name() { return "titled " + Named.super.name(); } }
    static abstract class Base implements Named { private int secret() { return 7; } public int size() { return secret(); } }
    static class Plain extends Base {}
    static class Fancy extends Base implements Titled { public int size() { return super.size() * 2; } }
    static class Odd implements Named { public int size() { return -1; } public String name() { return "odd"; } }
    record Pair(int size, long other) implements Titled {}

    static double many(byte a, long b, float c, Object d, double e, short f, long g, char h, boolean i, double j, int k, String l) {
        return a + b * 2 + c * 3 + (d == null ? 0 : 4) + e * 5 + f * 6 + g * 7 + h * 8 + (i ? 9 : 0) + j * 10 + k * 11 + l.length();
    }

    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    static long total(Named[] all, int kinds) {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) sum += all[i % kinds].size();
        return sum;
    }

    public static void main(String[] args) {
        Named[] all = {new Plain(), new Fancy(), new Odd(), new Pair(100, 2), () -> 1000};
        for (Named named : all) System.out.println(named.name() + " " + named.size());
        for (int kinds = 1; kinds <= all.length; kinds++) System.out.println(total(all, kinds));
        double sum = 0;
        for (int i = 0; i < 20_000; i++) sum += many((byte) i, 1L << 33, i / 4f, i % 2 == 0 ? all : null, -i, (short) -i, i, (char) -i, i > 9, 0.5, i, "abc");
        System.out.println(sum + " " + fibonacci(23));
    }
}
