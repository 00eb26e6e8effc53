import java.util.*;

/** Growing, iterating and draining lists and queues. */
@Kernel.Sizes(small = 16, large = 20_000)
record Lists(int size) implements Kernel {
    public long run() {
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < size; i++) list.add(i * 7919 % 1009);
        list.removeIf(n -> n % 5 == 0);
        Queue<Integer> ordered = new PriorityQueue<>();
        for (Integer n : list) ordered.add(n);
        long sum = 0;
        while (!ordered.isEmpty()) sum = sum * 3 + ordered.remove();
        return sum;
    }
}
