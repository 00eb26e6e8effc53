import java.util.*;

/** Hash tables, search trees and boxing. */
@Kernel.Sizes(small = 100, large = 50_000)
record Maps(int size) implements Kernel {
    public long run() {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int i = 0; i < 5 * size; i++) counts.merge(i * 7919 % size, i & 7, Integer::sum);
        long sum = 0;
        for (var entry : new TreeMap<>(counts).entrySet()) sum = sum * 31 + entry.getKey() * entry.getValue();
        return sum;
    }
}
