// releases: 17 21 25
// vm: -Xmx8m -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,TightDeoptimisation::locking
import java.util.function.IntUnaryOperator;

/** Leaving optimised code when the stack has no room for the interpreter's frames, or the heap none for its objects. */
public class TightDeoptimisation extends ClassLoader {
    public static class Wide implements IntUnaryOperator {
        static int step(int x) { return x < 0 ? Integer.toString(x).length() : x + 12345; }

        public int applyAsInt(int x) { return step(x); }
    }

    /** Claims the largest operand stack for step, which optimised code does without. */
    static IntUnaryOperator wide() throws Exception {
        byte[] file = TightDeoptimisation.class.getResourceAsStream("TightDeoptimisation$Wide.class").readAllBytes();
        int code = new String(file, "ISO-8859-1").indexOf("\u001a\u009c"); // iload_0, ifge
        file[code - 8] = file[code - 7] = -1;
        return (IntUnaryOperator) new TightDeoptimisation().defineClass(null, file, 0, file.length).getConstructor().newInstance();
    }

    /** Makes the call some way above the end of the stack, and returns the distance. */
    static int nearTheBottom(IntUnaryOperator wide) {
        int above = 0;
        try {
            if ((above = nearTheBottom(wide) + 1) == 500) wide.applyAsInt(-100);
        } catch (StackOverflowError e) {
            // That call may well overflow.
        }
        return above;
    }

    static final Object SHARED = new Object();
    static final Error FAILURE = new Error();
    static Object[] chain;

    static class Unallocated { long a, b, c, d, e, f, g, h; }

    static void fillHeap() {
        for (int length = 1 << 16; length > 0; length /= 256) {
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = chain;
                    chain = link;
                }
            } catch (OutOfMemoryError e) {
                // Shorter ones may still fit.
            }
        }
        throw FAILURE;
    }

    static final Runnable[] TASKS = {() -> {}, () -> chain = null, () -> SHARED.hashCode(), TightDeoptimisation::fillHeap};

    static synchronized long locking(Runnable task, long x) {
        Unallocated local = new Unallocated();
        local.a = x;
        synchronized (SHARED) {
            synchronized (local) {
                task.run();
            }
        }
        return local.a;
    }

    /** The handler has no use for the object, and so must run although it cannot be made. */
    static long catching(Runnable task, long x) {
        try {
            Unallocated local = new Unallocated();
            local.a = x;
            task.run();
            return local.a;
        } catch (Error e) {
            chain = null;
            return e == FAILURE ? -1 : -2;
        }
    }

    public static void main(String[] args) throws Exception {
        IntUnaryOperator wide = wide();
        for (int i = 0; i < 30_000; i++) wide.applyAsInt(i);
        Thread deep = new Thread(null, () -> nearTheBottom(wide), "deep", 256 << 10);
        deep.start();
        deep.join();
        System.out.println("survived the stack");

        for (int i = 0; i < 30_000; i++) catching(TASKS[i % 3], i);
        System.out.println("caught " + catching(TASKS[3], 0));

        for (int i = 0; i < 30_000; i++) locking(TASKS[i % 3], i);
        Class<?> own = TightDeoptimisation.class;
        try {
            locking(TASKS[3], 0);
        } catch (Throwable e) {
            chain = null;
        }
        System.out.println("held " + Thread.holdsLock(SHARED) + " " + Thread.holdsLock(own));
    }
}
