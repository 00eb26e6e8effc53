// releases: 17 21 25
/** Objects that escape on some rare paths and are used after those have joined others keep their identity and fields. */
public class RareMerges {
    static final class Cell { int value; byte small; Cell next; }

    static Cell kept;

    static void change() { if (kept != null) kept.value += 1000; }

    static int usedAfterRareJoin(int n) {
        Cell cell = new Cell();
        cell.value = n;
        if (n % 8 == 0) {
            cell.small = (byte) n;
            if (n % 16 == 0) kept = cell;
            change();
            if (n == 30_000) return kept == cell ? cell.value : -1;
            return cell.value + cell.small + (kept == cell ? 7 : 0);
        }
        return cell.value;
    }

    static int deadAfterJoin(int n) {
        Cell cell = new Cell();
        cell.value = n;
        if (n % 8 == 0) kept = cell;
        return kept.value;
    }

    static int usedAfterUsualJoin(int n) {
        Cell cell = new Cell();
        if (n % 8 == 0) {
            if (n % 16 == 0) kept = cell;
            cell.value++;
        }
        change();
        return cell.value;
    }

    static int escapesInRareLoop(int n) {
        Cell outer = new Cell(), inner = new Cell();
        outer.next = inner;
        inner.value = n;
        if (n % 32 != 0) return inner.value;
        if (n % 64 == 0) inner.small = 3;
        for (int i = 0; i < 4; i++) {
            if (i == n / 32 % 5) kept = outer;
            if (kept.next != null) kept.next.value++;
        }
        return inner.value + inner.small;
    }

    static int lockedOnRarePath(int n) {
        int[] array = {n, 1};
        if (n % 8 != 0) return array[0];
        if (n % 16 == 0) array[1] += Thread.holdsLock(array) ? 100 : 2;
        synchronized (array) { return array[1] + (Thread.holdsLock(array) ? 10 : 0); }
    }

    public static void main(String[] args) {
        java.util.function.IntUnaryOperator[] cases = {
            RareMerges::usedAfterRareJoin, RareMerges::deadAfterJoin, RareMerges::usedAfterUsualJoin,
            RareMerges::escapesInRareLoop, RareMerges::lockedOnRarePath,
        };
        for (var c : cases) {
            long hash = 0;
            for (int n = 0; n < 40_000; n++) hash = hash * 31 + c.applyAsInt(n);
            System.out.println(hash);
        }
    }
}
