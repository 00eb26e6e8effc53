/** Interface calls with many receivers, as in a tree-walking interpreter. */
@Kernel.Sizes(small = 3, large = 9)
record Dispatch(int size) implements Kernel {
    interface Term { int at(int x); }

    static Term build(int depth, int seed) {
        if (depth == 0) return seed % 2 == 0 ? x -> x : x -> seed;
        Term a = build(depth - 1, seed * 3 + 1), b = build(depth - 1, seed * 5 + 2);
        return switch (seed & 3) {
            case 0 -> x -> a.at(x) + b.at(x);
            case 1 -> x -> a.at(x) * b.at(x);
            case 2 -> x -> a.at(x) ^ b.at(x);
            default -> x -> Math.max(a.at(x), b.at(x));
        };
    }

    public long run() {
        Term term = build(size, 1);
        long sum = 0;
        for (int x = 0; x < 200; x++) sum += term.at(x);
        return sum;
    }
}
