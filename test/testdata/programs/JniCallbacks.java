// releases: 21 25
// vm: --enable-native-access=ALL-UNNAMED
import java.util.*;

/** Calls from C to Java in every form, and what happens across the C frames: collections, traces, exceptions and parking. */
public class JniCallbacks {
    static native String call(int family, int form, Object receiver, Class<?> type, Object argument);
    static native double numbers(Number number);
    static native Object attempt(Runnable task, Object held);
    static native Object chain(Class<?> type, int length);
    static native int descend(int depth);
    static native void onAttachedThread(Runnable task);

    static String show(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
                       float f1, double d2, float f3, double d4, float f5, double d6, float f7, double d8, long last) {
        return Arrays.asList(z, b, (int) c, s, i, j, f, d, o, f1, d2, f3, d4, f5, d6, f7, d8, last).toString();
    }

    interface Shown {
        default String every(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
                             float f1, double d2, float f3, double d4, float f5, double d6, float f7, double d8, long last) {
            return show(z, b, c, s, i, j, f, d, o, f1, d2, f3, d4, f5, d6, f7, d8, last);
        }
    }

    static class Base implements Shown {
        public String every(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
                            float f1, double d2, float f3, double d4, float f5, double d6, float f7, double d8, long last) {
            return "base " + o + " " + d8;
        }
    }

    static class Derived extends Base {
        public String every(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o,
                            float f1, double d2, float f3, double d4, float f5, double d6, float f7, double d8, long last) {
            return "derived " + o + " " + last;
        }
    }

    static int deeper(int depth) { return depth == 0 ? 0 : 1 + descend(depth - 1); }

    static void trace() {
        System.gc();
        var frames = Arrays.stream(new Throwable().getStackTrace()).filter(frame -> frame.getClassName().equals("JniCallbacks"));
        System.out.println(frames.map(StackTraceElement::getMethodName).filter(name -> !name.contains("$")).toList());
    }

    static class Link {
        final double sum;

        Link(int n, Object before, double half) {
            if (n == 5000) throw new IllegalStateException("too long");
            if (n % 1000 == 500) System.gc();
            sum = n + half + (before == null ? 0 : ((Link) before).sum);
        }
    }

    abstract static class Unfinished {
        Unfinished(int n, Object before, double half) {}
    }

    static void chains() {
        System.out.println(((Link) chain(Link.class, 5000)).sum);
        for (Class<?> type : new Class<?>[] {Link.class, Unfinished.class, Unfinished.class}) {
            try {
                chain(type, 6000);
            } catch (Exception e) {
                System.out.println(e);
            }
        }
    }

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniCallbacks");
        chains();
        System.out.println(descend(20));
        for (int family = 0; family < 3; family++) {
            for (int form = 0; form < 3; form++) {
                System.out.println(call(family, form, new Shown() {}, Shown.class, "text"));
                System.out.println(call(family, form, new Derived(), Base.class, null));
            }
        }
        System.out.println(numbers(-300.5));

        Object lock = new Object();
        System.out.println(attempt(() -> System.out.println(attempt(JniCallbacks::trace, new StringBuilder("inner"))), new StringBuilder("outer")));
        System.out.println(attempt(() -> { synchronized (lock) { throw new IllegalStateException("left in C"); } }, lock));
        System.out.println(Thread.holdsLock(lock));
        try {
            descend(-1);
        } catch (StackOverflowError e) {
            System.out.println("overflow");
        }
        onAttachedThread(() -> {
            trace();
            throw new IllegalStateException();
        });

        Runnable yielding = () -> {
            Thread.yield();
            java.util.concurrent.locks.LockSupport.parkNanos(1_000_000);
            trace();
        };
        Thread.ofVirtual().start(() -> {
            System.out.println(attempt(yielding, "pinned"));
            yielding.run();
        }).join();
    }
}
