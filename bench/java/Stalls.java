import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.SplittableRandom;

/** Keeps about args[1] MiB alive in the shape args[0], replaces parts of it for args[2] seconds, and reports the stalls that it sees. */
public class Stalls {
    interface Shape {
        /** Reads one part, checks it, and replaces it if asked to. */
        void visit(SplittableRandom random, boolean replace);
    }

    record Item(long key, long[] payload) {
        static final int BYTES = 72;

        Item(long key) { this(key, new long[] {key, 0, 0, -key}); }

        void check(long expected) {
            if (key != expected || payload[3] != -expected) throw new AssertionError("item " + expected + " is damaged");
        }
    }

    record Tree(Tree left, Tree right) {
        static Tree of(int depth) { return depth == 0 ? null : new Tree(of(depth - 1), of(depth - 1)); }

        static int size(Tree t) { return t == null ? 0 : 1 + size(t.left) + size(t.right); }
    }

    static Shape trees(long bytes) {
        Tree[] trees = new Tree[(int) (bytes / (127 * 16))];
        Arrays.setAll(trees, i -> Tree.of(7));
        return (random, replace) -> {
            int i = random.nextInt(trees.length);
            if (Tree.size(trees[i]) != 127) throw new AssertionError("tree " + i + " is damaged");
            if (replace && random.nextInt(4) == 0) trees[i] = Tree.of(7);
        };
    }

    static Shape map(long bytes) {
        int size = (int) (bytes / (Item.BYTES + 48));
        HashMap<Long, Item> map = HashMap.newHashMap(size);
        for (long key = 0; key < size; key++) map.put(key, new Item(key));
        return (random, replace) -> {
            long key = random.nextInt(size);
            (replace ? map.remove(key) : map.get(key)).check(key);
            if (replace) map.put(key, new Item(key));
        };
    }

    static Shape list(long bytes) {
        long size = bytes / (Item.BYTES + 24);
        LinkedList<Item> list = new LinkedList<>();
        for (long key = 0; key < size; key++) list.add(new Item(key));
        return (random, replace) -> {
            long last = list.getLast().key;
            list.getFirst().check(last - size + 1);
            if (replace) {
                list.removeFirst();
                list.add(new Item(last + 1));
            }
        };
    }

    static Shape array(long bytes) {
        Item[] items = new Item[(int) (bytes / (Item.BYTES + 4))];
        Arrays.setAll(items, Item::new);
        return (random, replace) -> {
            int i = random.nextInt(items.length);
            items[i].check(i);
            if (replace) items[i] = new Item(i);
        };
    }

    /** Each item also has a weak reference, which outlives it by one replacement. */
    static Shape weak(long bytes) {
        Item[] items = new Item[(int) (bytes / (Item.BYTES + 64))];
        Arrays.setAll(items, Item::new);
        WeakReference<?>[] present = new WeakReference<?>[items.length], former = new WeakReference<?>[items.length];
        Arrays.setAll(present, i -> new WeakReference<>(items[i]));
        return (random, replace) -> {
            int i = random.nextInt(items.length);
            if (present[i].get() != items[i]) throw new AssertionError("reference " + i + " lost its item");
            if (replace) {
                former[i] = present[i];
                present[i] = new WeakReference<>(items[i] = new Item(i));
            }
        };
    }

    /** Rewires old objects, and allocates almost nothing. */
    static Shape graph(long bytes) {
        class Vertex {
            Vertex next;
            final long[] data = new long[8];
        }
        Vertex[] vertices = new Vertex[(int) (bytes / 100)];
        Arrays.setAll(vertices, i -> new Vertex());
        return (random, replace) -> {
            for (int i = 0; i < 100; i++) vertices[random.nextInt(vertices.length)].next = vertices[random.nextInt(vertices.length)];
        };
    }

    static volatile Object garbage;

    public static void main(String[] args) {
        long bytes = Long.parseLong(args[1]) << 20;
        Shape shape = switch (args[0]) {
            case "trees" -> trees(bytes);
            case "map" -> map(bytes);
            case "list" -> list(bytes);
            case "array" -> array(bytes);
            case "weak" -> weak(bytes);
            case "graph" -> graph(bytes);
            default -> throw new IllegalArgumentException("no shape " + args[0]);
        };
        SplittableRandom random = new SplittableRandom(1);
        long[] stalls = new long[1 << 20];
        int count = 0;
        long steps = 0, last = System.nanoTime();
        for (long end = last + Long.parseLong(args[2]) * 1_000_000_000L; last < end; ) {
            garbage = new long[30];
            shape.visit(random, ++steps % 4 == 0);
            long now = System.nanoTime();
            if (now - last > 200_000 && count < stalls.length) stalls[count++] = now - last;
            last = now;
        }
        Arrays.sort(stalls, 0, count);
        System.err.println("steps " + steps + " p99 " + stalls[count * 99 / 100] + " ns, longest " + stalls[Math.max(count - 1, 0)] + " ns");
    }
}
