import java.lang.invoke.*;

/** Calls T.run often enough to have it compiled, and says how that went. */
public class Extreme {
    public static void main(String[] args) {
        try {
            MethodHandle run = MethodHandles.lookup().findStatic(Class.forName("T"), "run", MethodType.methodType(void.class));
            for (int i = 0; i < 20_000; i++) {
                run.invokeExact();
                if (i == 100) System.gc();
            }
            System.out.println("ran");
        } catch (Throwable t) {
            System.out.println(t.getClass().getName() + (String.valueOf(t.getMessage()).contains("too complex") ? ": too complex" : ""));
        }
    }
}
