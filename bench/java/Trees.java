/** Allocation of objects that live for a while. It covers barrier removal for new objects, and implicit null checks. */
@Kernel.Sizes(small = 4, large = 12)
record Trees(int size) implements Kernel {
    record Tree(Tree left, Tree right) {
        static Tree of(int depth) { return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1)); }

        int size() { return left == null ? 1 : 1 + left.size() + right.size(); }
    }

    public long run() {
        Tree kept = Tree.of(size + 4);
        long nodes = 0;
        for (int i = 0; i < 100; i++) nodes += Tree.of(size).size();
        return nodes + kept.size();
    }
}
