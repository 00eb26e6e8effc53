// releases: 17 21 25
import java.util.function.IntSupplier;

/** Implicit exceptions with their messages, unwinding through locks and finally blocks, and stack traces. */
public class Exceptions {
    Exceptions next;
    int value;
    static int cleanups;

    static void show(IntSupplier action) {
        try {
            System.out.println(action.getAsInt());
        } catch (RuntimeException e) {
            System.out.println(e + " at line " + e.getStackTrace()[0].getLineNumber());
        }
    }

    static int unwind(Object lock, int depth, int divisor) {
        synchronized (lock) {
            try {
                return depth == 0 ? 100 / divisor : unwind(lock, depth - 1, divisor) + 1;
            } finally {
                cleanups++;
            }
        }
    }

    static int recurse(int depth) { return recurse(depth + 1) + 1; }

    public static void main(String[] args) {
        int[] three = new int[3];
        Object[] strings = new String[1];
        Exceptions node = new Exceptions();
        show(() -> three[args.length - 1]);
        show(() -> 1 / args.length);
        show(() -> node.next.value);
        show(() -> (Integer) (Object) "text");
        show(() -> new int[2][args.length - 1].length);
        show(() -> (strings[0] = 5).hashCode());

        int sum = 0, caught = 0;
        for (int i = 0; i < 20_000; i++) {
            try {
                sum += unwind(node, 3, i % 997);
            } catch (ArithmeticException e) {
                caught++;
            }
        }
        System.out.println(sum + " " + caught + " " + cleanups + " " + Thread.holdsLock(node));

        for (int i = 0; i < 3; i++) {
            try {
                recurse(0);
            } catch (StackOverflowError e) {
                System.out.println("overflow in " + e.getStackTrace()[1].getMethodName());
            }
        }
        System.out.println(StackWalker.getInstance().<Object>walk(frames -> frames.map(f -> f.getMethodName() + ":" + f.getLineNumber()).toList()));
    }
}
