import java.util.concurrent.atomic.AtomicLong;

/** Uncontended monitors and atomic updates. */
class Locks implements Kernel {
    final AtomicLong atomic = new AtomicLong();
    long guarded;

    synchronized void add(int amount) { guarded += amount; }

    public long run() {
        atomic.set(guarded = 0);
        for (int i = 0; i < 500_000; i++) {
            add(i);
            atomic.incrementAndGet();
        }
        return guarded + atomic.get();
    }
}
