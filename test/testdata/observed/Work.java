import java.lang.management.ManagementFactory;
import java.util.function.IntUnaryOperator;
import java.util.function.LongUnaryOperator;

/** Pieces of work that each give the observer one thing to find. Arguments: a piece, and milliseconds of processor time. */
public class Work {
    static long sink;

    public static void main(String[] args) throws Exception {
        long nanos = Long.parseLong(args[1]) * 1_000_000;
        switch (args[0]) {
            case "mix" -> spend(nanos, Work::outer);
            case "calls" -> spend(nanos, Work::calls);
            case "plug-in" -> plugIn(nanos);
            case "virtual" -> {
                Thread thread = Thread.ofVirtual().start(() -> {
                    for (long i = 0; i < nanos / 50_000; i++) {
                        sink += outer(i);
                        Thread.yield();
                    }
                });
                thread.join();
            }
            case "named" -> {
                spend(nanos, NNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNN::MMMMMMMMMMMMMMMMMMMMMMMM);
                throw new IllegalStateException("the end");
            }
            case "stubborn" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> spend(nanos, Work::outer)));
                serve(nanos);
            }
            case "serve" -> serve(nanos);
            case "sleep" -> Thread.sleep(nanos / 1_000_000);
        }
    }

    static void serve(long nanos) {
        System.out.println("ready");
        spend(nanos, Work::outer);
    }

    static void spend(long nanos, LongUnaryOperator work) {
        var threads = ManagementFactory.getThreadMXBean();
        for (long end = threads.getCurrentThreadCpuTime() + nanos; threads.getCurrentThreadCpuTime() < end; ) {
            for (int i = 0; i < 20; i++) sink += work.applyAsLong(sink + i);
        }
    }

    /** Its time is in mix, which is inlined, and has no call, loop or check at which a thread could stop. */
    static long outer(long x) {
        for (int i = 0; i < 4000; i++) x = mix(x);
        return x;
    }

    static long mix(long x) {
        x = (x ^ x >>> 31) * 0x9e3779b97f4a7c15L + 1;
        x = (x ^ x >>> 29) * 0xbf58476d1ce4e5b9L;
        return (x ^ x >>> 27) * 0x94d049bb133111ebL;
    }

    static final IntUnaryOperator[] KINDS = {n -> n + 1, n -> n * 3, n -> n ^ 5, n -> n - 7, n -> ~n};

    static long calls(long x) {
        for (int i = 0; i < 2000; i++) x = mix(x) + KINDS[(int) (x & 0xffff) % KINDS.length].applyAsInt(i);
        return x;
    }

    abstract static class Shape {
        abstract long area(long x);
    }

    static class Square extends Shape {
        long area(long x) { return x * x + 1; }
    }

    static class Circle extends Shape {
        long area(long x) { return 3 * x * x + 1; }
    }

    static Shape shape = new Square();

    static long areas(long x) {
        for (int i = 0; i < 4000; i++) x = shape.area(x);
        return x;
    }

    static void plugIn(long nanos) throws Exception {
        spend(nanos / 2, Work::areas);
        shape = (Shape) Class.forName("Work$Circle").getDeclaredConstructor().newInstance();
        spend(nanos / 2, Work::areas);
    }
}

/** The tests write other names over this class's and its method's. */
class NNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNNN {
    static long MMMMMMMMMMMMMMMMMMMMMMMM(long x) {
        for (int i = 0; i < 4000; i++) x = Work.mix(x);
        return x;
    }
}
