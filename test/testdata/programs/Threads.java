// releases: 17 21 25
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

/** Contended locks, wait and notify, interrupts, and a spinning loop that must see a write and let a collection in. */
public class Threads {
    static int guarded, turn;
    static volatile boolean stop;

    static synchronized void increment() { guarded++; }

    static synchronized Void play(int me) throws InterruptedException {
        for (int i = 0; i < 200; i++) {
            while (turn % 2 != me) Threads.class.wait();
            turn++;
            Threads.class.notifyAll();
        }
        return null;
    }

    public static void main(String[] args) throws Exception {
        AtomicLong atomic = new AtomicLong();
        ExecutorService pool = Executors.newFixedThreadPool(4);
        pool.submit(() -> play(0));
        pool.submit(() -> play(1));
        for (int task = 0; task < 4; task++) pool.execute(() -> {
            for (int i = 0; i < 20_000; i++) {
                increment();
                atomic.addAndGet(i);
            }
        });
        pool.shutdown();
        pool.awaitTermination(1, TimeUnit.DAYS);
        System.out.println(guarded + " " + atomic + " " + turn);

        Thread sleeper = new Thread(() -> {
            try {
                Thread.sleep(Long.MAX_VALUE);
            } catch (InterruptedException e) {
                System.out.println("interrupted, flag " + Thread.interrupted());
            }
        });
        sleeper.start();
        while (sleeper.getState() != Thread.State.TIMED_WAITING) Thread.yield();
        sleeper.interrupt();
        sleeper.join();

        Thread spinner = new Thread(() -> { while (!stop) {} });
        spinner.start();
        System.gc();
        stop = true;
        spinner.join();
        System.out.println(spinner.getState());
        try {
            spinner.notify();
        } catch (IllegalMonitorStateException e) {
            System.out.println(e);
        }
    }
}
