/** A state machine that reads and writes the same fields again and again: load and store elimination. */
@Kernel.Sizes(small = 40, large = 8192)
class Fields implements Kernel {
    final int size;
    int state, steps;
    long total;

    Fields(int size) { this.size = size; }

    void step(int shift) {
        state ^= state << shift;
        state ^= state >>> 17;
        total += state;
        steps++;
    }

    public long run() {
        total = steps = 0;
        state = size;
        while (steps < size) {
            step(13);
            step(5);
        }
        return total;
    }
}
