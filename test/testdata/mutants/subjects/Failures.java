public class Failures {
    static class Refusal extends Exception {
        final int code;

        Refusal(int code) {
            super(null, null, true, false);
            this.code = code;
        }
    }

    static class Lease implements AutoCloseable {
        static int open;

        Lease() { open++; }

        public synchronized void close() { open--; }
    }

    static int attempts;

    public static long run(int n) {
        long result = 0;
        for (int i = 0; i < 3; i++) {
            Judge.burn();
            try {
                result += risky(n + i, new int[2], n % 4 == 0 ? null : "text");
            } catch (Refusal e) {
                result += e.code;
            } catch (ArithmeticException | NullPointerException e) {
                result -= 3;
            } finally {
                attempts++;
            }
        }
        return result + attempts + locked(new Object(), n) + Lease.open;
    }

    static long risky(int n, int[] array, Object text) throws Refusal {
        try (Lease lease = new Lease()) {
            if (n % 5 == 0) throw new Refusal(n);
            long quotient = 100L / (n % 7);
            try {
                return array[n % 3] + quotient;
            } catch (IndexOutOfBoundsException e) {
                return ((String) text).length();
            }
        }
    }

    static int locked(Object lock, int n) {
        StringBuilder text = new StringBuilder();
        synchronized (lock) {
            synchronized (text) {
                if (n % 2 == 0) return text.append(n).length();
            }
            text.append('x').append(1.5);
        }
        return text.toString().hashCode();
    }
}
