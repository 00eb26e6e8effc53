// vm: -Djdk.virtualThreadScheduler.parallelism=1 -Djdk.virtualThreadScheduler.maxPoolSize=1 --add-opens java.base/java.lang=ALL-UNNAMED
import module java.base;

/** Virtual threads on one carrier, so that any that failed to unmount would stop the rest. */
public class VirtualThreads {
    interface Body { void run() throws Exception; }

    static Thread start(Body body) {
        return Thread.ofVirtual().start(() -> {
            try { body.run(); } catch (Exception e) { System.out.println("unexpected " + e); }
        });
    }

    static void await(Thread thread, Thread.State state) {
        while (thread.getState() != state) LockSupport.parkNanos(100_000);
    }

    static List<String> names(StackTraceElement[] trace) {
        return Arrays.stream(trace).map(StackTraceElement::getMethodName).map(n -> n.startsWith("lambda") ? "lambda" : n).toList();
    }

    static long descend(int depth, long a, double b, String text) {
        int[] mine = {depth};
        if (depth % 16 == 0) Thread.yield();
        if (depth == 0) return 0;
        return descend(depth - 1, a * 3, b / 2, text + "x") + a + (long) b + text.length() + mine[0];
    }

    static void frames() throws Exception {
        long[] results = new long[4];
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < results.length; i++) {
            int id = i;
            threads.add(start(() -> { for (int round = 0; round < 40; round++) results[id] += descend(round * 3, id, 1e9, "t"); }));
        }
        System.gc();
        for (Thread t : threads) t.join();
        System.out.println(Arrays.toString(results));
    }

    /** More threads yield between two collections than may keep their frames raw. */
    static void crowd() throws Exception {
        LongAdder total = new LongAdder();
        List<Thread> threads = new ArrayList<>();
        start(() -> {
            for (int i = 0; i < 4500; i++) {
                int id = i;
                threads.add(start(() -> {
                    int[] mine = {id};
                    for (int round = 0; round < 4; round++) {
                        Thread.yield();
                        if (round == 2 && id == 4400) System.gc();
                    }
                    total.add(mine[0]);
                }));
            }
        }).join();
        for (Thread t : threads) t.join();
        System.out.println(total);
    }

    static int counter;

    static synchronized double add(double weight, Object[] box) {
        int seen = counter;
        Thread.yield();
        synchronized (VirtualThreads.class) { counter = seen + 1; }
        return weight * ((String) box[0]).length();
    }

    static void contention() throws Exception {
        Object lock = new Object();
        double[] total = {0};
        Body body = () -> {
            Thread self = Thread.currentThread();
            for (int i = 0; i < 300; i++) {
                double sum = i * 0.5 + add(i, new Object[] {"ab"});
                synchronized (lock) {
                    double before = total[0];
                    Thread.yield();
                    total[0] = before + sum;
                }
                if (Thread.currentThread() != self || Thread.holdsLock(lock)) throw new IllegalStateException();
            }
        };
        List<Thread> threads = List.of(start(body), start(body), start(body));
        body.run();
        for (Thread t : threads) t.join();
        System.out.println(counter + " " + total[0]);
    }

    static void waiting() throws Exception {
        Object lock = new Object();
        Thread waiter = start(() -> {
            synchronized (lock) {
                synchronized (lock) { lock.wait(); }
                System.out.println("notified " + Thread.holdsLock(lock));
                try {
                    lock.wait(1_000_000);
                } catch (InterruptedException e) {
                    System.out.println(names(e.getStackTrace()) + " " + Thread.holdsLock(lock) + " " + Thread.interrupted());
                }
                lock.wait(1);
                System.out.println("timed out " + Thread.holdsLock(lock));
            }
        });
        await(waiter, Thread.State.WAITING);
        System.out.println(names(waiter.getStackTrace()));
        System.gc();
        synchronized (lock) {
            lock.notify();
            System.out.println(waiter.getState());
        }
        await(waiter, Thread.State.TIMED_WAITING);
        synchronized (lock) {
            waiter.interrupt();
            await(waiter, Thread.State.BLOCKED);
            Thread entrant = start(() -> { synchronized (lock) { lock.hashCode(); } });
            await(entrant, Thread.State.BLOCKED);
            System.out.println(names(entrant.getStackTrace()));
            start(() -> System.out.println("the carrier is free")).join();
        }
        waiter.join();
    }

    static final Object GATE = new Object();

    static class Pinned {
        static {
            synchronized (GATE) { Thread.yield(); LockSupport.parkNanos(1000); }
        }
        static int value = 7;
    }

    /** The lock's first entrant cannot run until the second, which is pinned, has had its turn. */
    static void pinning() throws Exception {
        Thread first, second;
        synchronized (GATE) {
            await(first = start(() -> { synchronized (GATE) { System.out.println("unmounted"); } }), Thread.State.BLOCKED);
            await(second = start(() -> System.out.println("pinned " + Pinned.value)), Thread.State.BLOCKED);
            System.out.println(names(second.getStackTrace()));
        }
        first.join();
        second.join();
    }

    static final ScopedValue<String> NAME = ScopedValue.newInstance();

    static void scopedValues() throws Exception {
        StringBuffer seen = new StringBuffer();
        Function<String, Thread> bind = name -> start(() -> ScopedValue.where(NAME, name).run(() -> {
            for (int i = 0; i < 100; i++) {
                Thread.yield();
                if (NAME.get() == name) seen.append('.');
            }
        }));
        for (Thread t : List.of(bind.apply("a"), bind.apply("b"))) t.join();
        System.out.println(seen.length() + " " + NAME.isBound());
    }

    static int overflow(int depth) {
        try {
            return overflow(depth + 1) + 1;
        } catch (StackOverflowError e) {
            if (depth % 64 != 0) throw e;
            return -depth;
        }
    }

    static void ownStack() throws Exception {
        start(() -> {
            Thread.yield();
            System.out.println(names(new Throwable().getStackTrace()));
            System.out.println(StackWalker.getInstance().<Long>walk(Stream::count) + " " + overflow(0));
        }).join();
    }

    static void garbage() throws Exception {
        List<WeakReference<Object>> watched = new CopyOnWriteArrayList<>();
        Thread thread = start(() -> {
            Object held = new Object();
            watched.add(new WeakReference<>(held));
            LockSupport.park();
            Reference.reachabilityFence(held);
            held = null;
            System.gc();
            System.out.println("released " + watched.getFirst().refersTo(null));
        });
        await(thread, Thread.State.WAITING);
        System.gc();
        System.out.println("held " + !watched.getFirst().refersTo(null));
        LockSupport.unpark(thread);
        thread.join();
    }

    static void dump() throws Exception {
        Object held = new int[0], awaited = new long[0];
        Thread thread = start(() -> { synchronized (held) { synchronized (awaited) { awaited.wait(); } } });
        await(thread, Thread.State.WAITING);
        Path file = Files.createTempDirectory("dump").resolve("threads");
        java.lang.management.ManagementFactory.getPlatformMXBean(com.sun.management.HotSpotDiagnosticMXBean.class)
            .dumpThreads(file.toString(), com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat.TEXT_PLAIN);
        System.out.println(Files.readAllLines(file).stream().filter(line -> line.matches(".*(locked <.I|on <.J| virtual ).*"))
            .map(line -> line.replaceAll("@.*|#\\d+| \\d{4}-.*", "").strip()).toList());
        Files.delete(file);
        Files.delete(file.getParent());
        synchronized (awaited) { awaited.notify(); }
        thread.join();
    }

    /** The carrier's locks stay with it, and the virtual thread's go with that. */
    static void carriersLock() throws Exception {
        Object lock = new Object();
        Constructor<?> builder = Class.forName("java.lang.ThreadBuilders$VirtualThreadBuilder").getDeclaredConstructor(Executor.class);
        builder.setAccessible(true);
        Executor inPlace = task -> { synchronized (lock) { task.run(); } };
        Thread thread = ((Thread.Builder) builder.newInstance(inPlace)).start(() -> {
            synchronized (GATE) {
                LockSupport.park();
                System.out.println("virtual holds " + Thread.holdsLock(GATE));
            }
        });
        System.out.println("carrier holds " + Thread.holdsLock(GATE) + " " + Thread.holdsLock(lock));
        LockSupport.unpark(thread);
        thread.join();
    }

    public static void main(String[] args) throws Exception {
        frames();
        contention();
        waiting();
        pinning();
        scopedValues();
        ownStack();
        garbage();
        dump();
        carriersLock();
        crowd();
    }
}
