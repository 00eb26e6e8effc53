import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntToLongFunction;

/** Objects that meet where paths join, or that a loop carries, keep their identity and fields, also in deoptimisation. */
public class JoinedObjects {
    static class Cell implements Cloneable {
        int value;
        byte small;
        volatile long wide;
        Cell next;

        Cell(int value) { this.value = value; }

        Cell copy() {
            try {
                return (Cell) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    static final class Longer extends Cell {
        int more = 5;

        Longer(int value) { super(value); }
    }

    record Point(double x, int y) {}

    static final int LATE = 29_990;
    static Cell kept = new Cell(0);

    static long either(int n) {
        Cell cell = n % 2 == 0 ? new Cell(n) : new Cell(-n);
        cell.small += n;
        if (n >= LATE) kept = cell;
        return cell.value + cell.small + kept.small;
    }

    static long twoNames(int n) {
        Cell first = new Cell(n), chosen = n % 2 == 0 ? first : new Cell(1);
        chosen.value += 7;
        return first.value * 31L + chosen.value;
    }

    static long sameOrNot(int n) {
        Cell a = new Cell(n), b = new Cell(2);
        if (n % 3 == 0) b = a = new Cell(3);
        a.value++;
        return b.value;
    }

    static long nameOnlyInState(int n) {
        Cell first = new Cell(n), chosen = n % 2 == 0 ? first : new Cell(1);
        chosen.value += 7;
        return n >= LATE && first == chosen ? first.value * 1000L : chosen.value;
    }

    static long swapped(int n) {
        Cell a = new Cell(n), b = new Cell(1);
        for (int i = 0; i < n % 7; i++) {
            Cell old = a;
            a = b;
            b = i % 2 == 0 ? old : new Cell(old.value + a.value);
            a.value += i;
            if (n == LATE + i) kept = b;
        }
        return a.value * 31L + b.value + kept.value;
    }

    static long returnedAfterLoop(int n) {
        Cell sum = new Cell(0);
        sum.small = 9;
        for (int i = 0; i < n % 20; i++) if (i % 3 != 0) sum = new Cell(sum.value + i);
        kept = sum;
        sum.value++;
        return kept.value + kept.small;
    }

    static long escapesAndGoesOn(int n) {
        Cell cell = new Cell(n);
        for (int i = 0; i < 20; i++) {
            if (i == n % 40) kept = cell;
            kept.value++;
            if (i % 4 == 0) cell = new Cell(cell.value);
        }
        return cell.value + kept.value;
    }

    static long nested(int n) {
        Cell outer = new Cell(0);
        outer.next = new Cell(n);
        for (int i = 0; i < n % 5; i++) {
            Cell again = new Cell(i);
            again.next = i == 2 ? outer.next : new Cell(outer.next.value + 1);
            outer = again;
            if (n >= LATE) kept = outer;
        }
        return outer.value + outer.next.value;
    }

    static long values(int n) {
        Point p = new Point(0, n);
        Double total = 0.0;
        int[] pair = {n, 1};
        for (int i = 0; i < n % 9; i++) {
            p = new Point(p.x + i, p.y - 1);
            total += p.x;
            pair = new int[] {pair[1], pair[0] + pair[1]};
            if (n == LATE + i) return (p + " " + total + Arrays.toString(pair)).hashCode();
        }
        return total.longValue() + p.y + pair[0];
    }

    static long cloned(int n) {
        Cell original = n >= LATE ? new Longer(n) : kept;
        original.wide = (long) n << 33;
        original.small = (byte) n;
        original.next = original;
        Cell copy = original.copy();
        copy.value++;
        return copy.wide + copy.small + copy.value - original.value + (copy.next == original ? 1 : 0) + (copy instanceof Longer l ? l.more : 0);
    }

    static long smallArrays(int n) {
        short[] few = {(short) n, 2, 3, -4, 5};
        System.arraycopy(few, n % 2, few, 1 - n % 2, 4);
        return Objects.hash(n, "a", n >= LATE ? null : 'c') + Arrays.hashCode(few.clone());
    }

    static void report(String name, IntToLongFunction f) {
        long hash = 0;
        for (int n = 0; n < 30_000; n++) hash = hash * 31 + f.applyAsLong(n);
        System.out.println(name + " " + hash);
    }

    public static void main(String[] args) {
        report("either", JoinedObjects::either);
        report("twoNames", JoinedObjects::twoNames);
        report("sameOrNot", JoinedObjects::sameOrNot);
        report("nameOnlyInState", JoinedObjects::nameOnlyInState);
        report("swapped", JoinedObjects::swapped);
        report("returnedAfterLoop", JoinedObjects::returnedAfterLoop);
        report("escapesAndGoesOn", JoinedObjects::escapesAndGoesOn);
        report("nested", JoinedObjects::nested);
        report("values", JoinedObjects::values);
        report("cloned", JoinedObjects::cloned);
        report("smallArrays", JoinedObjects::smallArrays);
    }
}
