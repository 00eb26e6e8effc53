import java.util.concurrent.atomic.AtomicLong;

/** Virtual threads that yield over and over, from a number of frames down. */
@Kernel.Sizes(small = 1, large = 100)
record VirtualYields(int size) implements Kernel {
    public boolean startsThreads() { return true; }

    public long run() throws InterruptedException {
        var total = new AtomicLong();
        Thread[] threads = new Thread[16];
        for (int t = 0; t < threads.length; t++) threads[t] = Thread.startVirtualThread(() -> total.addAndGet(descend(size, "frame")));
        for (Thread thread : threads) thread.join();
        return total.get();
    }

    static long descend(int depth, String kept) {
        if (depth > 1) return descend(depth - 1, kept) + kept.length();
        for (int i = 0; i < 2000; i++) Thread.yield();
        return 0;
    }
}
