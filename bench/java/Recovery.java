import java.util.Arrays;

/**
 * Loads a second implementation of an interface while a hot loop has the first one inlined.
 * Prints on stderr how long it takes from then until the loop runs at its final speed, and both speeds.
 */
class Recovery {
    interface Step { int apply(int value); }

    static final class Doubling implements Step {
        public int apply(int value) { return 2 * value + 1; }
    }

    static final class Mixing implements Step {
        public int apply(int value) { return value ^ value >>> 3; }
    }

    static final long PHASE_NANOS = 400_000_000;
    static final int STEADY_BATCHES = 20;
    static final Step[] STEPS = new Step[64];
    static final long[] ENDS = new long[1 << 20];

    static int batch() {
        int value = 1;
        for (int i = 0; i < 20_000; i++) value = STEPS[i & 63].apply(value) + i;
        return value;
    }

    /** Notes the time of the start and of each batch's end, and returns the number of batches. */
    static int phase(long start) {
        int expected = batch(), count = 0;
        for (ENDS[0] = start; ENDS[count] - start < PHASE_NANOS && count < ENDS.length - 1; ENDS[++count] = System.nanoTime()) {
            if (batch() != expected) throw new AssertionError("the result changed");
        }
        System.out.println(expected);
        return count;
    }

    static long medianBatch(int from, int count) {
        long[] times = new long[count];
        Arrays.setAll(times, i -> ENDS[from + i + 1] - ENDS[from + i]);
        Arrays.sort(times);
        return times[count / 2];
    }

    /** Loads by name, so that verifying this class does not load the step early. */
    static Step load(String name) throws Exception {
        return (Step) Class.forName("Recovery$".concat(name)).getDeclaredConstructor().newInstance();
    }

    public static void main(String[] args) throws Exception {
        Arrays.fill(STEPS, load("Doubling"));
        int count = phase(System.nanoTime());
        long before = medianBatch(count / 2, count / 2);

        long start = System.nanoTime();
        Step second = load("Mixing");
        for (int i = 0; i < STEPS.length; i += 2) STEPS[i] = second;
        count = phase(start);
        long after = medianBatch(count / 2, count / 2);

        int steady = 0;
        while (steady + STEADY_BATCHES < count && medianBatch(steady, STEADY_BATCHES) > after * 1.1) steady++;
        System.err.println("recovered in " + (ENDS[steady + STEADY_BATCHES / 2] - start) + " ns; a batch took " + before + " then " + after);
    }
}
