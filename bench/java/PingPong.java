import java.util.concurrent.locks.LockSupport;

/** A ring of threads, each of which parks until the one before it passes a token on. */
@Kernel.Sizes(small = 2, large = 8)
class PingPong implements Kernel {
    static final int PASSES = 2000;

    final int size;
    volatile int passes;

    PingPong(int size) { this.size = size; }

    public boolean startsThreads() { return true; }

    public long run() throws InterruptedException {
        Thread[] ring = new Thread[size];
        passes = 0;
        for (int t = 0; t < size; t++) {
            int place = t;
            ring[t] = new Thread(() -> {
                for (int turn = place; turn < PASSES; turn += size) {
                    while (passes != turn) LockSupport.park();
                    passes = turn + 1;
                    LockSupport.unpark(ring[(place + 1) % size]);
                }
            });
        }
        for (Thread thread : ring) thread.start();
        for (Thread thread : ring) thread.join();
        return passes;
    }
}
