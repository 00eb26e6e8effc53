import java.util.*;

/** Variable arguments, the values of an enum, and small matrices. */
@Kernel.Sizes(small = 100, large = 20_000)
class SmallArrays implements Kernel {
    enum Side { NORTH, EAST, SOUTH, WEST }

    final int size;
    int[][] grid;

    SmallArrays(int size) { this.size = size; }

    public long run() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += Objects.hash("key", i) + Side.values()[i & 3].ordinal();
            for (Side side : Side.values()) sum += side.ordinal();
            if (i % 16 == 0) grid = new int[3][i % 5];
        }
        return sum + grid.length;
    }
}
