// vm: -Xmx64m -XX:InitialCodeCacheSize=512k -Djdk.virtualThreadScheduler.parallelism=3
import module java.base;

/**
 * Platform and virtual threads check their own sums, monitors and scoped values, while another thread loads and drops
 * subclasses, retargets a call site, collects, interrupts them and reads their stacks. {@code -Drounds} makes it longer.
 */
public class Races {
    static final int ROUNDS = Integer.getInteger("rounds", 1), STEPS = 150 * ROUNDS, WORKERS = 8;
    static final long SEED = Long.getLong("seed", 1);

    public static class Adder {
        public long add(long sum, int[] box) { return sum + box[0]; }
    }

    /** Each copy is a hidden class, and so the first or the next subclass. */
    public static class Copy extends Adder {
        static final long[] ZERO = {0};

        @Override public long add(long sum, int[] box) {
            if (box[0] == 3 && sum % 64 == 0) Thread.yield();
            return box[0] + sum + ZERO[0];
        }
    }

    static volatile Adder adder = new Adder();
    static volatile Object garbage;
    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.identity(long.class));
    static final MethodHandle SAME = SITE.dynamicInvoker();
    static final ScopedValue<Integer> OWNER = ScopedValue.newInstance();
    static final long[] counter = {0};
    static final Deque<Integer> mailbox = new ArrayDeque<>();

    static void check(boolean holds, String what) {
        if (holds) return;
        System.out.println("wrong: " + what);
        Runtime.getRuntime().halt(1);
    }

    static long descend(int depth, Random random, String text) throws Throwable {
        int[] box = {depth};
        long sum = 0;
        if (depth == 0) {
            pause(random);
        } else if (depth % 7 == 0) {
            synchronized (box) {
                sum = descend(depth - 1, random, text);
                check(Thread.holdsLock(box), "own lock");
            }
        } else {
            sum = descend(depth - 1, random, text + depth % 10);
        }
        for (int i = 0; i < 20; i++) sum = (long) SAME.invokeExact(adder.add(sum, box));
        check(text.charAt(0) == 't', "local reference");
        return sum;
    }

    static void pause(Random random) {
        switch (random.nextInt(8)) {
            case 0 -> LockSupport.parkNanos(1000);
            case 1 -> garbage = new byte[random.nextInt(100_000)];
            default -> { for (int i = 0; i < 3; i++) Thread.yield(); }
        }
    }

    static void count(Random random) {
        synchronized (counter) {
            long before = counter[0];
            pause(random);
            counter[0] = before + 1;
        }
    }

    /** Even workers send, and odd ones receive. */
    static void exchange(int id, Random random) {
        synchronized (mailbox) {
            while (mailbox.isEmpty() == (id % 2 == 1)) {
                try {
                    mailbox.wait(random.nextInt(2));
                } catch (InterruptedException e) {
                    check(Thread.holdsLock(mailbox), "lock after an interrupt");
                }
            }
            check(id % 2 == 0 ? mailbox.add(id) && mailbox.size() == 1 : mailbox.remove() % 2 == 0, "mailbox");
            mailbox.notifyAll();
        }
    }

    static void work(int id) {
        Random random = new Random(SEED * WORKERS + id);
        Thread self = Thread.currentThread();
        for (int step = 0; step < STEPS; step++) {
            int depth = random.nextInt(random.nextBoolean() ? 7 : 40);
            try {
                check(descend(depth, random, "t") == 10L * depth * (depth + 1), "sum");
            } catch (Throwable e) {
                check(false, e.toString());
            }
            count(random);
            exchange(id, random);
            check(OWNER.get() == id && Thread.currentThread() == self && !Thread.holdsLock(counter), "identity");
        }
    }

    static void meddle(Random random, byte[] copy, Thread victim) throws Throwable {
        switch (random.nextInt(8)) {
            case 0 -> adder = (Adder) MethodHandles.lookup().defineHiddenClass(copy, true).lookupClass().getConstructor().newInstance();
            case 1 -> adder = new Adder();
            case 2 -> SITE.setTarget(MethodHandles.filterReturnValue(MethodHandles.identity(long.class), MethodHandles.identity(long.class)));
            case 3 -> { if (random.nextInt(4) == 0) System.gc(); }
            case 4 -> victim.interrupt();
            default -> { for (StackTraceElement e : victim.getStackTrace()) check(!e.getMethodName().equals("main"), "stack"); }
        }
    }

    public static void main(String[] args) throws Throwable {
        byte[] copy = Races.class.getResourceAsStream("Races$Copy.class").readAllBytes();
        List<Thread> workers = new ArrayList<>();
        for (int i = 0; i < WORKERS; i++) {
            int id = i;
            workers.add((id < 2 ? Thread.ofPlatform() : Thread.ofVirtual()).start(() -> ScopedValue.where(OWNER, id).run(() -> work(id))));
        }
        Random random = new Random(SEED);
        for (Thread worker : workers) {
            while (!worker.join(Duration.ofMillis(2))) meddle(random, copy, workers.get(random.nextInt(WORKERS)));
        }
        System.out.println("counted " + counter[0] / ROUNDS + ", left " + mailbox);
    }
}
