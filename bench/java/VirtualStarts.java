import java.util.concurrent.CountDownLatch;

/** A number of virtual threads that are all alive at once: each parks until the last has started. It needs -Xmx2g. */
@Kernel.Sizes(small = 1000, large = 1_000_000)
record VirtualStarts(int size) implements Kernel {
    public boolean startsThreads() { return true; }

    public long run() throws InterruptedException {
        CountDownLatch started = new CountDownLatch(size), ended = new CountDownLatch(size);
        for (int t = 0; t < size; t++) {
            Thread.startVirtualThread(() -> {
                started.countDown();
                try {
                    started.await();
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
                ended.countDown();
            });
        }
        ended.await();
        return size - ended.getCount();
    }
}
