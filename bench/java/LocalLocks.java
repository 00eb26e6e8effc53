/** Synchronized statements on objects that no other thread sees, and on one that is locked already. */
@Kernel.Sizes(small = 100, large = 100_000)
class LocalLocks implements Kernel {
    static final class Tally {
        long sum;

        void add(long amount) {
            synchronized (this) { sum += amount; }
        }
    }

    final int size;
    final Tally shared = new Tally();

    LocalLocks(int size) { this.size = size; }

    public long run() {
        Tally total = shared;
        synchronized (total) {
            total.sum = 0;
            for (int i = 0; i < size; i++) {
                Tally own = new Tally();
                own.add(i);
                own.add(total.sum >> 3);
                total.add(own.sum & 0xffff);
            }
            return total.sum;
        }
    }
}
