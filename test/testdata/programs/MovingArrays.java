// vm: -Xmx32m
/** Collections that another thread causes move the arrays of a loop that keeps their addresses, in registers and in its frame. */
public class MovingArrays {
    static volatile boolean finished;

    static long chase(int trips) {
        int[] a = new int[16], b = new int[16], c = new int[16], d = new int[16], e = new int[16], f = new int[16];
        long[] g = new long[16], h = new long[16];
        char[] i = new char[16];
        short[] j = new short[16];
        for (int at = 1; g[0] < trips; at = at * 5 + 1 & 15) {
            a[at] += b[at]++ + c[at]++ + d[at]++;
            h[at] += e[at]++ + f[at]++ + i[at]++ + j[at]++;
            g[at & trips >> 31]++;
        }
        return a[3] + b[4] + c[5] + d[6] + e[7] + f[8] + h[9] + i[10] + j[11];
    }

    public static void main(String[] args) throws Exception {
        for (int n = 0; n < 1000; n++) chase(100);
        long expected = chase(100_000);
        Thread collector = Thread.ofPlatform().start(() -> {
            for (int collections = 0; collections < 12; collections++) {
                System.gc();
                java.util.concurrent.locks.LockSupport.parkNanos(500_000);
            }
            finished = true;
        });
        while (!finished) if (chase(100_000) != expected) System.out.println("wrong");
        collector.join();
        System.out.println(expected);
    }
}
