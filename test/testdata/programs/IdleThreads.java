// releases: 17 21 25
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.*;
import java.util.concurrent.*;

/** Many threads that sleep through collections, in each way that a thread can, while what their frames hold is moved. */
public class IdleThreads {
    static final int THREADS = 100;
    static final CountDownLatch started = new CountDownLatch(THREADS), opened = new CountDownLatch(1);
    static final Object held = new Object();
    static final Queue<WeakReference<Object>> watched = new ConcurrentLinkedQueue<>();
    static volatile Object garbage;

    static long sleep(int id, Object awaited, Pipe pipe) throws Exception {
        long[] mine = {id};
        watched.add(new WeakReference<>(mine));
        synchronized (mine) {
            started.countDown();
            switch (id % 4) {
                case 0 -> opened.await();
                case 1 -> { synchronized (held) { mine[0]++; } }
                case 2 -> { synchronized (awaited) { while (opened.getCount() != 0) awaited.wait(); } }
                default -> pipe.source().read(ByteBuffer.allocate(1));
            }
            return Thread.holdsLock(mine) && Thread.currentThread().getName().equals("sleeper " + id) ? mine[0] : -1;
        }
    }

    public static void main(String[] args) throws Exception {
        List<Object> ballast = new ArrayList<>();
        List<FutureTask<Long>> sleepers = new ArrayList<>();
        Object awaited = new Object();
        Pipe[] pipes = new Pipe[THREADS / 4];
        for (int i = 0; i < pipes.length; i++) pipes[i] = Pipe.open();
        synchronized (held) {
            for (int i = 0; i < THREADS; i++) {
                int id = i;
                ballast.add(new byte[2000]);
                sleepers.add(new FutureTask<>(() -> sleep(id, awaited, pipes[id / 4])));
                new Thread(sleepers.get(id), "sleeper " + id).start();
            }
            started.await();
            for (int round = 0; round < 6; round++) {
                ballast.remove(0); // so that all that follows slides down
                for (int i = 0; i < 100; i++) garbage = new byte[100_000];
                System.gc();
            }
            System.out.println(Thread.getAllStackTraces().keySet().stream().filter(t -> t.getName().startsWith("sleeper")).count());
            System.out.println(watched.stream().filter(reference -> reference.get() != null).count());
        }
        opened.countDown();
        synchronized (awaited) { awaited.notifyAll(); }
        for (Pipe pipe : pipes) pipe.sink().write(ByteBuffer.allocate(1));
        long total = 0;
        for (FutureTask<Long> sleeper : sleepers) total += sleeper.get();
        System.out.println(total);
    }
}
