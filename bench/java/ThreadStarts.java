import java.util.concurrent.atomic.AtomicLong;

/** Starts a number of platform threads that do next to nothing, and joins them. */
@Kernel.Sizes(small = 1, large = 100)
record ThreadStarts(int size) implements Kernel {
    public boolean startsThreads() { return true; }

    public long run() throws InterruptedException {
        var count = new AtomicLong();
        Thread[] threads = new Thread[size];
        for (int t = 0; t < size; t++) threads[t] = Thread.ofPlatform().start(count::incrementAndGet);
        for (Thread thread : threads) thread.join();
        return count.get();
    }
}
