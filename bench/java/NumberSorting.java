import java.util.*;

/** Arrays.sort of ints and doubles. */
@Kernel.Sizes(small = 500, large = 200_000)
record NumberSorting(int[] ints, double[] doubles) implements Kernel {
    NumberSorting(int size) { this(new Random(size).ints(size).toArray(), new Random(size).doubles(size / 2).toArray()); }

    public long run() {
        int[] sortedInts = ints.clone();
        double[] sortedDoubles = doubles.clone();
        Arrays.sort(sortedInts);
        Arrays.sort(sortedDoubles);
        return sortedInts[7] + (long) (sortedDoubles[7] * 1e9);
    }
}
