import java.util.*;

/** Unpredictable branches and comparator calls. */
@Kernel.Sizes(small = 30, large = 20_000)
record Sorting(int size) implements Kernel {
    record Item(int key, int order) {}

    public long run() {
        Random random = new Random(1);
        Item[] items = new Item[size];
        Arrays.setAll(items, i -> new Item(random.nextInt(10_000), i));
        Arrays.sort(items, Comparator.comparingInt(Item::key));
        return items[items.length / 2].order();
    }
}
