// releases: 17 21 25
import java.util.Arrays;

/** The VM makes these exceptions without their constructors, and they must be none the worse. */
public class FailedChecks {
    static int zero;
    static int[] none;

    public static void main(String[] args) {
        Object[] strings = new String[] {"s"};
        for (Runnable check : new Runnable[] {
            () -> none[0]++, () -> strings[-1] = null, () -> zero /= zero, () -> zero = (Integer) strings[0], () -> strings[0] = 1,
        }) {
            try {
                check.run();
            } catch (RuntimeException e) {
                int line = e.getStackTrace()[0].getLineNumber();
                e.addSuppressed(new Error("suppressed"));
                e.initCause(new Error("cause")).fillInStackTrace();
                System.out.println(e + " " + line + " " + Arrays.toString(e.getSuppressed()) + " " + e.getCause() + " " + e.getStackTrace()[0]);
            }
        }
    }
}
