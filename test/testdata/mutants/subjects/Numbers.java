public class Numbers {
    static final long SEED = 0x9E3779B97F4A7C15L;
    static byte small;
    static boolean flag;
    static double total = 0.5;

    public static long run(int n) {
        return mix(n, n * SEED, n / 3f, total) + narrow(n * 977) + choose(n) + grid(n % 5) + (flag ? small : 7);
    }

    static long mix(int i, long l, float f, double d) {
        for (int k = 0; k < 4; k++) {
            Judge.burn();
            l = l << k ^ l >>> (i & 31) | l % (k + 3);
            f = -f * 1.5f + k;
            d = d / (f - 2) + (float) l;
            if (f > d || l < i) i += 300;
        }
        return l + (long) d + (int) f + i;
    }

    static short narrow(int i) {
        small = (byte) i;
        flag = i % 3 == 0;
        char c = (char) (i >> 2);
        return (short) (c + small);
    }

    static int choose(int i) {
        switch (i & 7) {
            case 0: i += 5;
            case 1: return i * 3;
            case 2: case 3: i = -i; break;
            default: i ^= 9;
        }
        return switch (i) { case -10 -> 1; case 13 -> 2; case 1000 -> 3; default -> i; };
    }

    static long grid(int n) {
        long[][] cells = new long[n + 1][3];
        byte[] bytes = {1, -2, 3};
        boolean[] seen = new boolean[3];
        double[] halves = new double[3];
        long sum = 0;
        for (int i = 0; i <= n; i++) {
            for (int j = 0; j < 3; j++) {
                Judge.burn();
                sum += cells[i][j] += bytes[j]++ + ((seen[j] ^= true) ? 1 : 0);
                halves[j] += sum / 2.0;
            }
        }
        return sum + (long) halves[1];
    }
}
