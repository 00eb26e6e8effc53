/** Allocation of objects that live for a while. */
class Trees implements Kernel {
    record Tree(Tree left, Tree right) {
        static Tree of(int depth) { return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1)); }

        int size() { return left == null ? 1 : 1 + left.size() + right.size(); }
    }

    public long run() {
        Tree kept = Tree.of(16);
        long nodes = 0;
        for (int i = 0; i < 100; i++) nodes += Tree.of(12).size();
        return nodes + kept.size();
    }
}
