// releases: 17 21 25
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Warms each method up on its usual path, and then takes the path that the optimiser has guessed away. */
public class Optimisations {
    static final class Cell {
        byte small; long wide; double real; Object next;
        @Override public String toString() { return small + "/" + wide + "/" + real + "/" + (next == this ? "self" : next); }
    }
    static class Base { int value = 3; int get() { return value; } }
    static final class Derived extends Base { Object extra = "extra"; @Override int get() { return -value; } }

    static Object sink;
    static void fail(boolean now) { if (now) throw new IllegalStateException("now"); }

    static String unallocated(int n, boolean rare) {
        Cell outer = new Cell(), inner = new Cell();
        char[] letters = {'a', (char) n};
        outer.next = inner;
        inner.wide = 1L << 40;
        for (int i = 0; i < 3; i++) { outer.small += n; outer.real += 0.5; }
        return rare ? outer + " " + (outer.next == inner) + " " + (int) letters[1] : null;
    }

    static String unallocatedInHandler(int n, boolean rare) {
        Cell cell = new Cell();
        try {
            cell.wide = n;
            fail(rare);
            cell.wide = -1;
        } catch (IllegalStateException e) {
            return cell.toString();
        }
        return null;
    }

    static String pastTheEnd(int n, boolean rare) {
        int[] array = new int[20 + n % 2];
        try {
            for (int i = 0; i <= (rare ? 30 : 17); i += 2) array[i + 1] = i;
        } catch (ArrayIndexOutOfBoundsException e) {
            return Arrays.toString(array);
        }
        return null;
    }

    static int sumOfFirst(int[] array, int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) sum += array[i];
        return sum;
    }

    static String emptyLoop(int n, boolean rare) { return "" + (rare ? sumOfFirst(null, 0) : sumOfFirst(new int[30], 30)); }

    static String testedInLoop(int n, boolean rare) {
        Object o = rare || n % 3 == 0 ? new Base() : new Derived();
        int count = 0;
        for (int i = 0; i < 20; i++) if (o instanceof Derived d) { sink = d.extra; count++; }
        return rare ? "" + count : null;
    }

    static String otherReceiver(int n, boolean rare) {
        IntUnaryOperator operator = rare ? x -> x * n : x -> x + n;
        Base base = rare ? new Derived() : new Base();
        int result = operator.applyAsInt(base.get());
        return rare ? "" + result : null;
    }

    static String copies(int n, boolean rare) {
        Object[] from = {"a", "b", rare ? 1 : "c"}, to = rare ? new String[3] : new Object[3];
        try {
            System.arraycopy(from.clone(), 0, to, 0, 3);
            to[0] = Math.addExact(n, 1);
        } catch (ArrayStoreException e) {
            return Arrays.toString(to);
        }
        return null;
    }

    static String unusedArray(int n, boolean rare) {
        try {
            int[] unused = new int[n % 7 - Boolean.compare(rare, false) * 9];
        } catch (NegativeArraySizeException e) {
            return e.getMessage();
        }
        return null;
    }

    static final class Counter {
        int count;
        synchronized boolean add(int n, boolean rare) { count += n; return rare && Thread.holdsLock(this); }
        synchronized void addOrFail(boolean rare) { count++; fail(rare); }
    }

    static String unallocatedLock(int n, boolean rare) {
        Counter counter = new Counter();
        boolean held = counter.add(n, rare && n % 2 == 0);
        try {
            counter.addOrFail(rare);
        } catch (IllegalStateException e) {
            return held + " " + Thread.holdsLock(counter) + " " + counter.count;
        }
        return null;
    }

    static final RuntimeException USUAL = new IllegalStateException();
    static long deep(int depth, RuntimeException e) { if (depth > 0) return deep(depth - 1, e) + 1; if (e != null) throw e; return 0; }
    static int cleanups;

    static String oftenCaught(int n, boolean rare) {
        long kept = n * 3L;
        try {
            try {
                kept += deep(5, rare ? new ArithmeticException() : n % 3 == 0 ? USUAL : null);
            } catch (IllegalStateException e) {
                kept = -kept;
            } finally {
                cleanups += (int) kept;
            }
        } catch (ArithmeticException e) {
            return kept + " " + cleanups;
        }
        return null;
    }

    static String boxes(int n, boolean rare) {
        Long sum = 0L;
        Integer small = n % 100, large = n + 1000, same = large;
        Character letter = (char) (n % 128);
        for (int i = 0; i < 20; i++) {
            sum += i;
            if (rare && i == 9) return (sum == Long.valueOf(45)) + " " + (small == Integer.valueOf(n % 100)) + " " + (large == same) + " " + letter;
        }
        cleanups += sum + small + large + letter;
        return null;
    }

    static String escapesSeldom(int n, boolean rare) {
        Cell outer = new Cell(), inner = new Cell();
        outer.next = inner;
        inner.wide = n;
        if (n % 10 < 2) {
            sink = outer;
            inner.small = 7;
            return rare ? sink + " " + (sink == outer) : null;
        }
        cleanups += (int) inner.wide;
        return null;
    }

    static String neighbours(int n, boolean rare) {
        int[] array = new int[70 + n % 2];
        int i = rare ? 68 : n % 60;
        try {
            array[i] = 1; array[i + 1] = 2; array[i + 2] = 3; array[i + 3] = 4;
        } catch (ArrayIndexOutOfBoundsException e) {
            return array[68] + array[69] + array[array.length - 1] + " " + e.getMessage();
        }
        return null;
    }

    static String nestedLoops() {
        long total = 0;
        outer:
        for (int i = 0; i < 12; i++) {
            for (int j = 0; j < 9; j++) {
                if (j == i) continue;
                for (int k = 0; k < 4000; k++) {
                    if (i == 5 && k == 77) continue outer;
                    total = total * 31 + i * j + k;
                }
            }
        }
        return "" + total;
    }

    interface Case { String run(int n, boolean rare); }

    public static void main(String[] args) {
        Case[] cases = {
            Optimisations::unallocated, Optimisations::unallocatedInHandler, Optimisations::pastTheEnd, Optimisations::emptyLoop,
            Optimisations::testedInLoop, Optimisations::otherReceiver, Optimisations::copies, Optimisations::unusedArray,
            Optimisations::unallocatedLock, Optimisations::oftenCaught, Optimisations::boxes, Optimisations::escapesSeldom,
            Optimisations::neighbours,
        };
        for (Case c : cases) {
            for (int round = 0; round < 2; round++) {
                for (int n = 0; n < 20_000; n++) c.run(n, false);
                System.out.println(c.run(100 + round, true));
            }
        }
        System.out.println(nestedLoops());
    }
}
