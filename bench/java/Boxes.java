/** Boxed numbers that are only opened again, within a trip of a loop and from one trip to the next. */
@Kernel.Sizes(small = 100, large = 100_000)
class Boxes implements Kernel {
    final int size;

    Boxes(int size) { this.size = size; }

    static Integer scramble(Integer n) { return n * 31 ^ n >> 3; }

    public long run() {
        Long sum = 0L;
        for (int i = 0; i < size; i++) sum += scramble(i);
        return sum;
    }
}
