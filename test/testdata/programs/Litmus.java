// releases: 17 21 25
import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.*;

/**
 * The Java memory model. Two threads act on each of many cells at nearly the same moment, and outcomes that the model forbids
 * are counted. {@code -Drounds} makes it longer. It then tells on stderr how often plain accesses were reordered.
 */
public class Litmus {
    static final int ROUNDS = Integer.getInteger("rounds", 1), BATCHES = 8, CELLS = 1000;
    static final Random RANDOM = new Random(Long.getLong("seed", 1));

    record Finals(int number, int[] array) {}

    static final class Cell {
        int x, y, first, second;
        volatile int volatileX, volatileY;
        volatile long wide;
        Finals published;
        final int[] elements = new int[2];
        final ReentrantLock lock = new ReentrantLock();
    }

    static final VarHandle X = handle("x"), Y = handle("y"), ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);

    static VarHandle handle(String name) {
        try {
            return MethodHandles.lookup().findVarHandle(Cell.class, name, int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void act(Cell[] cells, Consumer<Cell> action, AtomicInteger arrivals) {
        for (int batch = 0; batch < BATCHES; batch++) {
            arrivals.incrementAndGet();
            for (int spins = 0; arrivals.get() < 2 * (batch + 1); spins++) if (spins > 2000) Thread.yield();
            for (int i = 0; i < CELLS; i++) action.accept(cells[batch * CELLS + i]);
        }
    }

    static long count(Consumer<Cell> one, Consumer<Cell> other, Predicate<Cell> outcome) throws InterruptedException {
        long seen = 0;
        for (int round = 0; round < ROUNDS; round++) {
            Cell[] cells = new Cell[BATCHES * CELLS];
            Arrays.setAll(cells, i -> new Cell());
            boolean swapped = RANDOM.nextBoolean();
            AtomicInteger arrivals = new AtomicInteger();
            Thread thread = new Thread(() -> act(cells, swapped ? one : other, arrivals));
            thread.start();
            act(cells, swapped ? other : one, arrivals);
            thread.join();
            for (Cell cell : cells) if (outcome.test(cell)) seen++;
        }
        return seen;
    }

    static void forbid(String name, Consumer<Cell> one, Consumer<Cell> other, Predicate<Cell> outcome) throws InterruptedException {
        System.out.println(name + " " + count(one, other, outcome));
    }

    /** Each thread writes one variable and reads the other. One of them must come second. */
    static void storeThenLoad() throws InterruptedException {
        Predicate<Cell> neither = c -> c.first == 0 && c.second == 0;
        if (ROUNDS > 1) System.err.println("plain accesses reordered " + count(c -> { c.x = 1; c.first = c.y; }, c -> { c.y = 1; c.second = c.x; }, neither));
        forbid("volatile fields", c -> { c.volatileX = 1; c.first = c.volatileY; }, c -> { c.volatileY = 1; c.second = c.volatileX; }, neither);
        forbid("volatile mode", c -> { X.setVolatile(c, 1); c.first = (int) Y.getVolatile(c); }, c -> { Y.setVolatile(c, 1); c.second = (int) X.getVolatile(c); }, neither);
        forbid("volatile elements", c -> { ELEMENT.setVolatile(c.elements, 0, 1); c.first = (int) ELEMENT.getVolatile(c.elements, 1); },
            c -> { ELEMENT.setVolatile(c.elements, 1, 1); c.second = (int) ELEMENT.getVolatile(c.elements, 0); }, neither);
        forbid("full fence", c -> { int early = c.y; c.x = 1; VarHandle.fullFence(); c.first = c.y + early; }, c -> { c.y = 1; VarHandle.fullFence(); c.second = c.x; }, neither);
        forbid("exchange", c -> { X.getAndSet(c, 1); c.first = (int) Y.getVolatile(c); }, c -> { Y.compareAndSet(c, 0, 1); c.second = (int) X.getVolatile(c); }, neither);
    }

    /** A reader that sees the flag must not use its earlier look at the data. */
    static void messages() throws InterruptedException {
        Predicate<Cell> stale = c -> c.first == 1 && c.second == 0;
        forbid("volatile flag", c -> { c.x = 1; c.volatileY = 1; }, c -> { int early = c.x; c.first = c.volatileY; c.second = c.x | early; }, stale);
        forbid("release and acquire", c -> { c.x = 1; Y.setRelease(c, 1); c.x = 2; }, c -> { int early = c.x; c.first = (int) Y.getAcquire(c); c.second = c.x | early; }, stale);
        forbid("fences", c -> { c.x = 1; VarHandle.releaseFence(); c.y = 1; c.x = 2; },
            c -> { int early = c.x; c.first = c.y; VarHandle.acquireFence(); c.second = c.x | early; }, stale);
        forbid("monitor", c -> { c.x = 1; synchronized (c) { c.y = 1; } }, c -> { int early = c.x; synchronized (c) { c.first = c.y; } c.second = c.x | early; }, stale);
        forbid("opaque coherence", c -> X.setOpaque(c, 1), c -> { c.first = (int) X.getOpaque(c); c.second = (int) X.getOpaque(c); }, stale);
        forbid("final fields", c -> c.published = new Finals(1, new int[] {1}), c -> {
            Finals seen = c.published;
            if (seen != null) { c.first = 1; c.second = seen.number() & seen.array()[0]; }
        }, stale);
    }

    static void atomicity() throws InterruptedException {
        Consumer<Cell> monitor = c -> { synchronized (c) { synchronized (c) { c.x++; } } }, add = c -> X.getAndAdd(c, 1);
        Consumer<Cell> lock = c -> { c.lock.lock(); c.x++; c.lock.unlock(); };
        for (var increment : List.of(monitor, add, lock)) forbid("lost update", increment, increment, c -> c.x != 2);
        forbid("torn long", c -> c.wide = -1, c -> c.first = Long.bitCount(c.wide), c -> c.first % 64 != 0);
    }

    /** A loop that waits for another thread must not hoist its read, or this never returns. */
    static void progress(String name, Consumer<Cell> set, ToIntFunction<Cell> await) throws InterruptedException {
        Cell ready = new Cell(), cell = new Cell();
        set.accept(ready);
        for (int i = 0; i < 10_000; i++) await.applyAsInt(ready);
        Thread waiter = new Thread(() -> await.applyAsInt(cell));
        waiter.start();
        Thread.sleep(Math.min(10L * ROUNDS, 200));
        set.accept(cell);
        waiter.join();
        System.out.println(name + " is seen");
    }

    public static void main(String[] args) throws InterruptedException {
        storeThenLoad();
        messages();
        atomicity();
        progress("volatile", c -> c.volatileX = 1, c -> { while (c.volatileX == 0) {} return 0; });
        progress("opaque", c -> X.setOpaque(c, 1), c -> { while ((int) X.getOpaque(c) == 0) {} return 0; });
        progress("locked", c -> { synchronized (c) { c.x = 1; } }, c -> { while (true) synchronized (c) { if (c.x != 0) return 0; } });
    }
}
