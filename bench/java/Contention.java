/** A number of threads that fight for one monitor. */
@Kernel.Sizes(small = 2, large = 8)
record Contention(int size) implements Kernel {
    public boolean startsThreads() { return true; }

    public long run() throws InterruptedException {
        long[] total = {0};
        Thread[] threads = new Thread[size];
        for (int t = 0; t < size; t++) {
            threads[t] = Thread.ofPlatform().start(() -> {
                for (int i = 0; i < 200_000 / size; i++) synchronized (total) { total[0] += i; }
            });
        }
        for (Thread thread : threads) thread.join();
        return total[0];
    }
}
