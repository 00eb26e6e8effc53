import java.util.ArrayList;
import java.util.List;

/** Repeats a kernel for about two seconds. Prints its result, and on stderr the time of a late iteration. */
public interface Kernel {
    long run();

    static void main(String[] args) throws Exception {
        Kernel kernel = (Kernel) Class.forName(args[0]).getDeclaredConstructor().newInstance();
        List<Long> times = new ArrayList<>();
        long result = kernel.run();
        for (long spent = 0; spent < 2_000_000_000L || times.size() < 3; spent += times.getLast()) {
            long start = System.nanoTime();
            if (kernel.run() != result) throw new AssertionError("the result changed in iteration " + times.size());
            times.add(System.nanoTime() - start);
        }
        List<Long> late = times.subList(times.size() * 2 / 3, times.size());
        late.sort(null);
        System.out.println(args[0] + " = " + result);
        System.err.println(late.get(late.size() / 2) + " ns per iteration");
    }
}
