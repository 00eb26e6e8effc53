// releases: 21
// vm: -Djdk.tracePinnedThreads=short -Djdk.virtualThreadScheduler.parallelism=2 --enable-preview
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

/** On JDK 21 a virtual thread keeps its carrier while it holds or awaits a monitor. */
public class PinnedThreads {
    static final ScopedValue<String> USER = ScopedValue.newInstance();
    static int guarded, turn;

    static synchronized void napWithLock() throws InterruptedException { Thread.sleep(1); }

    static synchronized Void play(int me) throws InterruptedException {
        for (int i = 0; i < 100; i++) {
            while (turn % 2 != me) PinnedThreads.class.wait();
            turn++;
            PinnedThreads.class.notifyAll();
        }
        return null;
    }

    public static void main(String[] args) throws Exception {
        var out = System.out;
        var trace = new java.io.ByteArrayOutputStream();
        System.setOut(new java.io.PrintStream(trace));
        AtomicLong sum = new AtomicLong();
        try (var pool = Executors.newVirtualThreadPerTaskExecutor()) {
            pool.submit(() -> { napWithLock(); return null; }).get();
            pool.submit(() -> play(0));
            pool.submit(() -> play(1)).get();
            for (int task = 0; task < 300; task++) pool.submit(() -> {
                for (int i = 0; i < 20; i++) {
                    synchronized (sum) { guarded++; }
                    Thread.yield();
                    sum.addAndGet(i);
                }
            });
        }
        trace.toString().lines().filter(line -> line.contains("monitors")).forEach(out::println);
        out.println(guarded + " " + sum + " " + turn);
        out.println(ScopedValue.where(USER, "ada").call(() -> {
            try (var scope = new StructuredTaskScope.ShutdownOnFailure()) {
                var child = scope.fork(() -> { Thread.sleep(1); return USER.get(); });
                scope.join();
                return child.get();
            }
        }));
    }
}
