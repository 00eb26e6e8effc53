// releases: 17 21 25
import java.util.concurrent.locks.*;

/** A stack that overflows at each depth in turn never leaves a read lock counted, but held by nobody. */
public class ReservedStack {
    static final ReentrantReadWriteLock[] locks = new ReentrantReadWriteLock[400];
    static int used;

    static void descend() {
        try {
            descend();
        } catch (StackOverflowError e) {
            if (used == locks.length) return;
            locks[used++].readLock().lock();
            throw e;
        }
    }

    static void overflow() {
        ReentrantReadWriteLock rehearsal = locks[used++];
        rehearsal.readLock().lock();
        descend();
        int broken = 0;
        for (var lock : locks) if (lock.getReadLockCount() != 1 + lock.getReadHoldCount()) broken++;
        System.out.println(used + " tried, " + broken + " broken, last held " + locks[used - 1].getReadHoldCount());
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < locks.length; i++) (locks[i] = new ReentrantReadWriteLock()).readLock().lock();
        new Thread(null, ReservedStack::overflow, "deep", 256 << 10).start();
    }
}
