import java.util.*;

/** Hash tables, search trees and boxing. */
class Maps implements Kernel {
    public long run() {
        Map<Integer, Integer> counts = new HashMap<>();
        for (int i = 0; i < 200_000; i++) counts.merge(i * 7919 % 20_011, i & 7, Integer::sum);
        long sum = 0;
        for (var entry : new TreeMap<>(counts).entrySet()) sum = sum * 31 + entry.getKey() * entry.getValue();
        return sum;
    }
}
