// releases: 17 21 25
/** Leaves optimised code, by traps and by exceptions, while it counts locks as held that it has not taken. */
public class ElidedLocks {
    static final class Box {
        int value;
        synchronized int outer(int n, boolean rare) { return inner(n, rare) + 1; }
        synchronized int inner(int n, boolean rare) { return value += n + deep(4, rare); }
        synchronized String trapInside(boolean rare) { synchronized (this) { return seen(rare); } }
        synchronized String seen(boolean rare) { return rare ? "" + Thread.holdsLock(this) : null; }
    }

    static final Box SHARED = new Box();
    static Box shared = new Box();
    static int total;

    static int deep(int depth, boolean fail) {
        if (depth > 0) return deep(depth - 1, fail) + 1;
        if (fail) throw new IllegalStateException();
        return 0;
    }

    static String unallocated(int n, boolean rare) {
        Box a = new Box(), b = new Box();
        String inside = null, between = null;
        synchronized (a) {
            for (int i = 0; i < 3; i++) {
                synchronized (b) {
                    synchronized (a) {
                        a.value += n;
                        if (rare && i == 1) inside = Thread.holdsLock(a) + " " + Thread.holdsLock(b);
                    }
                }
            }
            if (rare) between = Thread.holdsLock(a) + " " + Thread.holdsLock(b);
        }
        return rare ? inside + " " + between + " " + Thread.holdsLock(a) + " " + a.value : null;
    }

    static String unallocatedThrows(int n, boolean rare) {
        Box box = new Box();
        try {
            synchronized (box) { box.outer(n, rare); }
        } catch (IllegalStateException e) {
            return Thread.holdsLock(box) + " " + box.value;
        }
        return null;
    }

    static String nested(int n, boolean rare) {
        Box box = shared;
        String inside, between;
        synchronized (box) {
            inside = box.trapInside(rare);
            between = box.seen(rare);
        }
        return rare ? inside + " " + between + " " + Thread.holdsLock(box) : null;
    }

    static String nestedThrows(int n, boolean rare) {
        String held = null;
        synchronized (SHARED) {
            try {
                SHARED.outer(n, rare);
            } catch (IllegalStateException e) {
                held = "" + Thread.holdsLock(SHARED);
            }
        }
        return rare ? held + " " + Thread.holdsLock(SHARED) : null;
    }

    static String oftenThrows(int n, boolean rare) {
        Box box = shared, own = new Box();
        synchronized (box) {
            try {
                synchronized (own) { synchronized (box) { own.value = deep(4, n % 4 == 0); } }
                box.outer(n, n % 4 == 1);
            } catch (IllegalStateException e) {
                total += Thread.holdsLock(box) ? own.value : 1000;
            }
        }
        return rare ? total + " " + Thread.holdsLock(box) : null;
    }

    static void lockForEver(Box box) { synchronized (box) { synchronized (box) { lockForEver(box); } } }

    interface Case { String run(int n, boolean rare); }

    public static void main(String[] args) {
        Case[] cases = {
            ElidedLocks::unallocated, ElidedLocks::unallocatedThrows, ElidedLocks::nested, ElidedLocks::nestedThrows, ElidedLocks::oftenThrows,
        };
        for (Case c : cases) {
            for (int round = 0; round < 2; round++) {
                for (int n = 0; n < 12_000; n++) c.run(n, false);
                System.out.println(c.run(100 + round, true));
            }
        }
        for (int i = 0; i < 3; i++) {
            try {
                lockForEver(shared);
            } catch (StackOverflowError e) {
                System.out.println(Thread.holdsLock(shared));
            }
        }
    }
}
