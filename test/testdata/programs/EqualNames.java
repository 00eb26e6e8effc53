// vm: -Xmn4m -XX:+VerifyHeap -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,EqualNames::by*
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;

/** An object may owe its type, or not being null, to a check made under another name. Its loads must stay behind that check. */
public class EqualNames {
    static class Holder {
        Object held = "";
        int first = 3, second = 5;

        final void touch() {}
    }

    static final class Impostor {
        int a = 0x7654321, b = 0x7654321, c = 0x7654321;
    }

    static volatile boolean done;

    /** Only the check of one name shows that the other is not null. */
    static int byNullCheck(Holder one, Holder other, int trips) {
        int sum = 0;
        for (int i = 0; i < trips; i++) {
            if ((i & 3) == 0) continue;
            other.touch();
            if (one == other) {
                int a = one.first, b = other.second;
                sum += a * a + b * b;
            } else {
                sum ^= i;
            }
        }
        return sum;
    }

    /** Only the cast of one name gives the other a type. */
    static int byIdentity(Object one, Object other, Object wanted, int mask, int trips) {
        int sum = 0;
        if (one == null || other == null) return -1;
        for (int i = 0; i < trips; i++) {
            sum = sum * 31 + i;
            if ((sum & mask) == 0) continue;
            Holder cast = (Holder) other;
            if (one != other) sum ^= i;
            else if (((Holder) one).held == (i == sum ? wanted : cast)) sum++;
        }
        return sum;
    }

    static int byClass(Object one, Object other, Object[] wanted, int mask, int trips) {
        int sum = 0;
        if (one == null || other == null) return -1;
        for (int i = 0; i < trips; i++) {
            sum = sum * 31 + i;
            if ((sum & mask) == 0) continue;
            Holder cast = (Holder) other;
            if (one.getClass() != other.getClass()) sum ^= i;
            else if (((Holder) one).held == wanted[i & 1]) sum++;
        }
        return sum;
    }

    static Holder choose(Holder one, Holder other, int n, int[] noise) {
        Holder chosen;
        if ((n & 64) == 0) {
            chosen = one;
            n += 7;
        } else {
            chosen = other;
            n ^= 9;
        }
        noise[0] = n;
        return chosen;
    }

    /** The second choice is the loop's last, which copying the loop turns into a phi. */
    static int byEarlierChoice(Holder one, Holder other, Holder absent, int n) {
        int[] noise = new int[1];
        int sum = one.first;
        do {
            n = n * 1103515245 + 12345;
            if (choose(one, other, n, noise) == absent) return -1;
            sum += noise[0];
        } while ((n & 0x1f000) != 0);
        other.touch();
        int a = choose(one, other, n, noise).first, b = other.second;
        return sum + a * a + b * b + noise[0];
    }

    static class Left extends Holder {}

    static class Right extends Holder {}

    static void report(IntSupplier call) {
        try {
            System.out.println(call.getAsInt());
        } catch (NullPointerException e) {
            System.out.println("null");
        }
    }

    public static void main(String[] args) {
        Holder[] holders = {new Holder(), new Left(), new Right()};
        Holder absent = new Holder();
        Object[] wanted = {"", null};
        long sum = 0;
        for (int i = 0; i < 12_000; i++) {
            Holder one = holders[i % 3], other = holders[(i + (i & 1)) % 3];
            sum += byNullCheck(one, other, 40) + byEarlierChoice(one, other, absent, i);
            sum += byIdentity(one, other, "", 7, 40) + byClass(one, other, wanted, 7, 40);
        }
        System.out.println(sum);
        report(() -> byEarlierChoice(holders[0], null, absent, 1));
        report(() -> byNullCheck(null, null, 40));

        Thread collector = new Thread(() -> {
            while (!done) {
                System.gc();
                LockSupport.parkNanos(1_000_000);
            }
        });
        collector.start();
        Impostor impostor = new Impostor();
        System.out.println(byIdentity(impostor, impostor, "", 0, 10_000_000));
        System.out.println(byClass(impostor, impostor, wanted, 0, 10_000_000));
        done = true;
    }
}
