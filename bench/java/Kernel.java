import java.lang.annotation.*;
import java.lang.management.ManagementFactory;
import java.util.*;
import java.util.function.LongSupplier;

/**
 * A piece of work that gives the same result each time. Its constructor takes a size.
 * {@code java Kernel Name small|large} repeats it for a second, and prints the result and, on stderr, the time of a late run.
 * With {@code -Dclock=thread} time passes only while the main thread runs, unless the kernel starts others.
 */
public interface Kernel {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Sizes {
        int small();

        int large();
    }

    long run() throws Exception;

    default boolean startsThreads() { return false; }

    static byte[] randomBytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    static void main(String[] args) throws Exception {
        Class<?> type = Class.forName(args[0]);
        Sizes sizes = type.getAnnotation(Sizes.class);
        int size = args.length > 1 && args[1].equals("small") ? sizes.small() : sizes.large();
        var timer = new Timer((Kernel) type.getDeclaredConstructor(int.class).newInstance(size));
        System.err.printf(Locale.ROOT, "one iteration: %.3f ns%n", timer.lateNanos());
        System.out.println(args[0] + "(" + size + ") = " + timer.result);
    }

    final class Timer {
        // A window is long enough to include its share of collections.
        static final long WINDOW_NANOS = 50_000_000, TOTAL_NANOS = 20 * WINDOW_NANOS;

        final LongSupplier clock;
        final long result;
        volatile Kernel kernel; // so that no compiler can share work between runs

        Timer(Kernel kernel) throws Exception {
            boolean byThread = "thread".equals(System.getProperty("clock")) && !kernel.startsThreads();
            clock = byThread ? ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime : System::nanoTime;
            this.kernel = kernel;
            result = kernel.run();
        }

        void repeat(int times) throws Exception {
            for (int i = 0; i < times; i++) if (kernel.run() != result) throw new AssertionError("the result changed");
        }

        /** The median of the last third of the windows. */
        double lateNanos() throws Exception {
            List<Double> windows = new ArrayList<>();
            int batch = 1;
            for (long spent = 0; spent < TOTAL_NANOS; ) {
                long start = clock.getAsLong(), elapsed = 0, runs = 0;
                for (; elapsed < WINDOW_NANOS; elapsed = clock.getAsLong() - start) {
                    repeat(batch);
                    runs += batch;
                }
                windows.add((double) elapsed / runs);
                batch = (int) Math.max(1, runs / 200);
                spent += elapsed;
            }
            List<Double> late = windows.subList(windows.size() * 2 / 3, windows.size());
            late.sort(null);
            return late.get(late.size() / 2);
        }
    }
}
