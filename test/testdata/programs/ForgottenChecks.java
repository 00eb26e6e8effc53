// vm: -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,ForgottenChecks::checked*
/** Checks that optimised code drops or puts off must still throw. */
public class ForgottenChecks {
    static final Object PLAIN = new Object();

    static Object garbage;

    int first = 3, second = 5;

    final void touch() {}

    /** Every array is an Object, which does not make an Object an array. */
    static boolean checkedCopy(int[] from) {
        try {
            System.arraycopy(from, 0, PLAIN, 0, 0);
            return false;
        } catch (ArrayStoreException e) {
            return true;
        }
    }

    /** The first access to other is under another name. */
    int checkedChoice(ForgottenChecks other, int n) { return choice(other, n); }

    int choice(ForgottenChecks other, int n) {
        other.touch();
        ForgottenChecks chosen;
        if ((n & 1) == 0) {
            chosen = other;
            n++;
        } else {
            chosen = this;
            n--;
        }
        int a = chosen.first, b = other.second;
        return a * a + b * b + n;
    }

    /** Likewise, but the choice leaves the loop and the check stays. */
    int checkedInLoop(ForgottenChecks other, int n, int trips) {
        int sum = 0;
        for (int i = 0; i < trips; i++) {
            garbage = new int[1];
            if ((i & 3) != 0) sum += choice(other, n);
        }
        return sum;
    }

    static int neighboursOrSelf(int[] array, int limit, int i) {
        if (i == limit) return 0;
        return Integer.compareUnsigned(i, limit) < 0 ? array[i + 1] + array[i + 2] : array[i];
    }

    /** The branch looks like a range check here, and its other side is sure to fail one. */
    static int checkedNeighbours(int[] array, int i) { return neighboursOrSelf(array, array.length, i); }

    static void branchLikeARangeCheck() {
        int[] array = {1, 2, 3, 4, 5, 6, 7, 8};
        for (int i = 0; i < 3000; i++) neighboursOrSelf(array, 3, i % 6);
        for (int i = 0; i < 20_000; i++) checkedNeighbours(array, i % 6);
        try {
            System.out.println(checkedNeighbours(array, 6));
        } catch (ArrayIndexOutOfBoundsException e) {
            System.out.println(e.getMessage());
        }
    }

    public static void main(String[] args) {
        ForgottenChecks one = new ForgottenChecks(), other = new ForgottenChecks();
        int[] array = new int[4];
        long refused = 0, sum = 0;
        for (int i = 0; i < 20_000; i++) {
            if (checkedCopy(array)) refused++;
            sum += one.checkedChoice(other, i) + one.checkedInLoop(other, i, 8);
        }
        System.out.println(refused + " " + sum);
        for (boolean inLoop : new boolean[] {true, false}) {
            try {
                System.out.println(inLoop ? one.checkedInLoop(null, 0, 8) : one.checkedChoice(null, 0));
            } catch (NullPointerException e) {
                System.out.println("null");
            }
        }
        branchLikeARangeCheck();
    }
}
