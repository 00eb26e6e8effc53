import java.util.Random;

/** Searches of a binary tree, whose branches cannot be predicted. */
@Kernel.Sizes(small = 100, large = 20_000)
record Descents(Node root, int[] keys) implements Kernel {
    record Node(int key, Node left, Node right) {}

    Descents(int size) { this(tree(0, size), new Random(size).ints(20_000, 0, size).toArray()); }

    static Node tree(int low, int high) {
        int middle = (low + high) / 2;
        return low == high ? null : new Node(middle, tree(low, middle), tree(middle + 1, high));
    }

    public long run() {
        long sum = 0;
        for (int key : keys) for (Node n = root; n != null; n = key < n.key ? n.left : n.right) sum += n.key;
        return sum;
    }
}
