import java.util.function.IntUnaryOperator;

/** A check keeps its messages and traces for over 100,000 failures. Later exceptions are bare, unless C2 is off. */
public class FastThrows {
    static final int TRACED = 130_000, ALL = 133_000;
    static final int[] NONE = {};
    static Object nothing, number = 1;

    static boolean isFull(RuntimeException e) { return e.getMessage() != null && e.getStackTrace().length > 0; }

    static boolean isBare(RuntimeException e) {
        e.addSuppressed(new Error());
        e.fillInStackTrace();
        return e.getMessage() == null && e.getCause() == null && e.getStackTrace().length == 0 && e.getSuppressed().length == 0;
    }

    static RuntimeException thrownBy(IntUnaryOperator f) {
        try {
            throw new AssertionError(f.applyAsInt(0));
        } catch (RuntimeException e) {
            return e;
        }
    }

    static int twoChecks(int[] array) { return array[0]; }

    /** Failures whose exceptions nobody looks at count like others. */
    static boolean lateOneIsFull() {
        for (int i = 0; ; i++) {
            try {
                NONE[i]++;
            } catch (RuntimeException e) {
                if (i == ALL) return isFull(e);
            }
        }
    }

    static void report(IntUnaryOperator f, boolean omits) {
        boolean early = true, late = true;
        Class<?> type = thrownBy(f).getClass();
        for (int i = 1; i < ALL; i++) {
            RuntimeException e = thrownBy(f);
            if (e.getClass() != type) throw new AssertionError(e);
            if (i <= TRACED && i % 1000 == 0) early &= isFull(e);
            if (i == ALL - 50) System.gc();
            if (i >= ALL - 100) late &= omits ? isBare(e) : isFull(e);
        }
        System.out.println(type.getName() + " " + early + " " + late);
    }

    /** Reflection reads the trace of a failed conversion. */
    static int badArguments(Object argument) throws Exception {
        var method = FastThrows.class.getDeclaredMethod("report", int.class);
        int refused = 0;
        for (int i = 0; i < ALL; i++) {
            try {
                method.invoke(null, argument);
            } catch (IllegalArgumentException e) {
                refused++;
            }
        }
        return refused;
    }

    static void report(int n) { System.out.println(n); }

    public static void main(String[] args) throws Exception {
        var flags = java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments();
        boolean omits = flags.stream().noneMatch(flag -> flag.matches("-Xint|-XX:TieredStopAtLevel=[0-3]|-XX:-OmitStackTraceInFastThrow"));
        report(n -> twoChecks(NONE), omits);
        System.out.println("another check of that instruction " + isFull(thrownBy(n -> twoChecks(null))));
        report(n -> nothing.hashCode(), omits);
        report(n -> 1 / n, omits);
        report(n -> ((String) number).length(), omits);
        System.out.println("another instruction " + isFull(thrownBy(n -> 2 / n)));
        System.out.println("ignored ones count " + (lateOneIsFull() != omits));
        System.out.println("bad reflective arguments " + badArguments(null));
    }
}
