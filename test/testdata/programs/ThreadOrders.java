// releases: 17
import java.util.concurrent.*;
import java.util.concurrent.locks.LockSupport;

/** Thread.stop, suspend and resume, and the thread groups that list their threads. */
@SuppressWarnings({"removal", "deprecation"})
public class ThreadOrders {
    static volatile long progress;
    static final Object lock = new Object();

    static void stop(String name, Callable<?> forever) throws Exception {
        CountDownLatch running = new CountDownLatch(1);
        Thread thread = new Thread(() -> {
            try {
                synchronized (lock) {
                    running.countDown();
                    forever.call();
                }
            } catch (Throwable e) {
                System.out.println(name + ": " + e + ", holds lock " + Thread.holdsLock(lock));
            }
        });
        thread.start();
        running.await();
        Thread.sleep(30);
        thread.stop();
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        stop("loop", () -> { for (;;) progress++; });
        stop("allocation", () -> { for (;;) progress += new int[1000].hashCode(); });
        stop("sleep", () -> { Thread.sleep(Long.MAX_VALUE); return null; });
        stop("wait", () -> { for (;;) lock.wait(); });
        stop("park", () -> { for (;;) LockSupport.park(); });
        try {
            Thread.currentThread().stop();
        } catch (ThreadDeath e) {
            System.out.println("self: " + e);
        }
        Thread unborn = new Thread(() -> System.out.println("must not run"));
        unborn.stop();
        unborn.start();
        unborn.join();

        Thread counter = new Thread(() -> { for (;;) progress++; }, "counter");
        counter.start();
        for (long seen = progress; progress == seen;) Thread.yield();
        counter.suspend();
        Thread.sleep(100);
        long before = progress;
        System.gc();
        Thread.sleep(30);
        System.out.println("suspended: " + (progress == before));
        Thread[] listed = new Thread[5];
        System.out.println(Thread.enumerate(listed) + " " + listed[0] + " " + listed[1]);
        counter.resume();
        while (progress == before) Thread.yield();
        counter.stop();
        counter.join();
    }
}
