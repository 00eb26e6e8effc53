import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Uncontended monitors and atomic updates, on a number of objects. */
@Kernel.Sizes(small = 1, large = 50_000)
class Locks implements Kernel {
    static final class Account {
        final AtomicLong visits = new AtomicLong();
        long balance;

        synchronized long exchange(long amount) {
            long old = balance;
            balance = amount;
            return old;
        }
    }

    final Account[] accounts;

    Locks(int size) { accounts = Stream.generate(Account::new).limit(size).toArray(Account[]::new); }

    public long run() {
        long sum = 0;
        for (Account account : accounts) sum += account.exchange(account.exchange(7)) + account.visits.incrementAndGet() - account.visits.decrementAndGet();
        return sum;
    }
}
