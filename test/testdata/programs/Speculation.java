// releases: 17 21 25
/** Guesses that a compiler makes, each broken while a frame that depends on it is running. */
public class Speculation {
    static class Only { int value() { return 1; } }
    static class Second extends Only { int value() { return 1000; } }
    static class Factory { static Only make() { return new Second(); } }
    static Only current = new Only();

    static void maybeReplace(int i) { if (i == 140_000) current = Factory.make(); }

    static long newSubclass() {
        long sum = 0;
        for (int i = 0; i < 150_000; i++) {
            maybeReplace(i);
            sum += current.value();
        }
        return sum;
    }

    static double inner(int[] box, long wide, double real, int i) {
        synchronized (box) {
            if (i == 25_000) box[0] += Thread.holdsLock(box) ? 1_000_000 : -1;
            return box[0] + wide * real;
        }
    }

    static double untakenBranch(int i) { return i * 0.5 + inner(new int[] {i}, i + (1L << 33), 0.25, i); }

    static int length(Object value) { return value instanceof String s ? s.length() : value == null ? -1 : ((int[]) value).length; }

    public static void main(String[] args) {
        System.out.println(newSubclass());
        double sum = 0;
        int lengths = 0;
        for (int i = 0; i < 30_000; i++) {
            sum += untakenBranch(i);
            lengths += length(i < 26_000 ? "four" : i < 28_000 ? null : new int[i & 7]);
        }
        System.out.println(sum + " " + lengths);
    }
}
