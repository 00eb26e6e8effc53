// releases: 17 21 25
/** Exceptions as control flow, where the optimising compiler sees both the throw and its handler. */
public class LocalThrows {
    static class Signal extends RuntimeException {
        final int value;
        Signal(int value) { super(null, null, false, false); this.value = value; }
    }
    static class Skip extends Signal { Skip(int value) { super(value); } }
    static class Retry extends Signal { Retry(int value) { super(value); } }

    static final Signal[] MADE = {new Signal(1), new Skip(2), new Retry(3)};
    static final Object LOCK = new Object();
    static int cleanups;

    static int step(int i) {
        if (i % 5 == 0) throw new Skip(i);
        if (i % 7 == 0) throw MADE[i % 3];
        return i * 3;
    }

    static int withFinally(int i) {
        try {
            return step(i);
        } finally {
            cleanups++;
        }
    }

    static int inBlock(int i) {
        synchronized (LOCK) {
            return step(i);
        }
    }

    static synchronized int inMethod(int i) { return step(i); }

    static int search(int from) {
        for (int i = from; ; i++) step(i);
    }

    static long choose(int i) {
        long wide = i;
        try {
            wide += 1L << 33;
            try {
                wide += switch (i & 3) { case 0 -> withFinally(i); case 1 -> inBlock(i); case 2 -> inMethod(i); default -> search(i); };
            } catch (Retry e) {
                throw new Signal(e.value + 100);
            }
        } catch (Skip e) {
            return wide - e.value;
        } catch (IllegalStateException | Signal e) {
            return wide * ((Signal) e).value;
        }
        return wide;
    }

    static int escapes(int i) {
        try {
            return step(i);
        } catch (Skip e) {
            return e.value == 59_995 ? e.getClass().getName().length() : -1; // a late trap, with the exception not yet allocated
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        int retries = 0;
        for (int i = 0; i < 60_000; i++) {
            sum = sum * 31 + choose(i);
            for (int attempt = i; ; attempt++) {
                try {
                    sum += escapes(attempt);
                    break;
                } catch (Signal e) {
                    retries += e.value;
                }
            }
        }
        System.out.println(sum + " " + retries + " " + cleanups + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(LocalThrows.class));
    }
}
