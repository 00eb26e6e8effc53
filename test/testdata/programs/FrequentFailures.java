import java.util.function.IntToLongFunction;

/** A check that fails often throws the same exception in every tier, with its message and its trace. */
public class FrequentFailures {
    static final int[] NUMBERS = {3, 1, 4};
    static final Object[] THINGS = {"text", 7, null, "more text"};
    static final Object LOCK = new Object();
    static int finished;

    static long risky(int n) { return NUMBERS[n % 5 - 1] + 100L / (n % 7) + ((String) THINGS[n & 3]).length(); }

    static synchronized long locked(int n) { return risky(n); }

    static long describe(RuntimeException e) {
        StackTraceElement top = e.getStackTrace()[0];
        return (e.getClass().getName() + e.getMessage() + top.getMethodName() + top.getLineNumber()).hashCode();
    }

    static long dropped(int n) {
        long sum = n;
        try {
            sum += NUMBERS[n % 4];
            sum += risky(n);
        } catch (ArithmeticException e) {
            sum -= 1;
        } catch (NullPointerException | ClassCastException e) {
            sum -= 2;
        } catch (IndexOutOfBoundsException e) {
            sum -= 3;
        }
        return sum;
    }

    static long lookedAt(int n) {
        try {
            return risky(n);
        } catch (RuntimeException e) {
            return n % 16 < 15 && n < 7900 ? e.getClass().getName().length() : describe(e);
        }
    }

    static long throughLocksAndFinally(int n) {
        try {
            try {
                synchronized (LOCK) {
                    return n % 2 == 0 ? locked(n) : risky(n);
                }
            } finally {
                finished++;
            }
        } catch (RuntimeException e) {
            return finished + (Thread.holdsLock(LOCK) || Thread.holdsLock(FrequentFailures.class) ? 1000 : 0);
        }
    }

    static long endsLoop(int n) {
        int[] counts = new int[n % 6];
        int i = 0;
        try {
            while (true) counts[i] = ++i;
        } catch (ArrayIndexOutOfBoundsException e) {
            return i + counts.length;
        }
    }

    static long withOperands(int n) {
        int[] cell = {n};
        for (int i = 0; i < 4; i++) {
            try {
                cell[0] += 2L * cell[0]++ + (Integer) THINGS[i] % (n % 3);
            } catch (RuntimeException e) {
                cell[0]--;
            }
        }
        return cell[0];
    }

    static void report(String name, IntToLongFunction f) {
        long hash = 0;
        for (int n = 0; n < 8000; n++) {
            try {
                hash = hash * 31 + f.applyAsLong(n);
            } catch (RuntimeException e) {
                hash += n % 16 == 0 ? describe(e) : 1;
            }
        }
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        report("dropped", FrequentFailures::dropped);
        report("lookedAt", FrequentFailures::lookedAt);
        report("throughLocksAndFinally", FrequentFailures::throughLocksAndFinally);
        report("endsLoop", FrequentFailures::endsLoop);
        report("withOperands", FrequentFailures::withOperands);
        report("uncaught", FrequentFailures::risky);
    }
}
