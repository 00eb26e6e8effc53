import java.util.Arrays;

/** Clearing arrays and fields that are new, and so zero already. */
@Kernel.Sizes(small = 16, large = 4096)
class Zeroing implements Kernel {
    static final class Table {
        int count = 0;
        Object last = null;
        final long[] keys;
        final Object[] values;

        Table(int size) {
            long[] keys = new long[size];
            Object[] values = new Object[size];
            for (int i = 0; i < keys.length; i++) keys[i] = 0;
            Arrays.fill(values, null);
            this.keys = keys;
            this.values = values;
        }
    }

    final int size;
    Table table;

    Zeroing(int size) { this.size = size; }

    public long run() {
        table = new Table(size);
        return table.keys[size / 2] + table.values.length + table.count;
    }
}
