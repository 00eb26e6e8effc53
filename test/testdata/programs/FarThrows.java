/** Exceptions that leave one compiled method for the handler of another, which cannot inline it. */
public class FarThrows {
    static class Signal extends RuntimeException {
        final int value;
        Signal(int value) { super(null, null, false, false); this.value = value; }
    }

    interface Step { Object apply(int n); }

    static final Object LOCK = new Object();
    static int cleanups;

    static Object bare(int n) {
        if (n % 3 == 0) throw new Signal(n);
        if (n % 101 == 0) throw new IllegalStateException();
        return n;
    }

    static synchronized Object inMethod(int n) { return bare(n); }

    static Object inBlock(int n) { synchronized (LOCK) { return bare(n); } }

    static Object withFinally(int n) { try { return bare(n); } finally { cleanups++; } }

    static Object withHandler(int n) { try { return bare(n); } catch (IllegalStateException e) { return -n; } }

    static class Late { int scale() { return 1; } }

    static class Later extends Late { int scale() { return 2; } }

    static Late late = new Late();

    /** Invalidates its caller, and then throws to it. */
    static Object invalidating(int n) {
        if (n >= 90_000 && n % 3 == 0) loadLater();
        return bare(n);
    }

    static void loadLater() {
        try {
            late = (Late) Class.forName("FarThrows$Later").getDeclaredConstructor().newInstance();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final Step[] STEPS = {
        FarThrows::bare, FarThrows::inMethod, FarThrows::inBlock, FarThrows::withFinally, FarThrows::withHandler,
        FarThrows::invalidating, n -> FarThrows.STEPS[n & 3].apply(n)};

    static long catching(int n) {
        try {
            return (Integer) STEPS[n % STEPS.length].apply(n);
        } catch (Signal e) {
            return 7L * e.value * late.scale();
        }
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int n = 0; n < 100_000; n++) {
            try {
                sum = sum * 31 + catching(n);
            } catch (IllegalStateException e) {
                sum++;
            }
        }
        System.out.println(sum + " " + cleanups + " " + Thread.holdsLock(LOCK) + " " + Thread.holdsLock(FarThrows.class));
    }
}
