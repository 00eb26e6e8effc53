// releases: 17 21 25
import java.util.*;
import java.util.concurrent.atomic.AtomicBoolean;

/** Threads that C creates, and native code that runs while other threads collect. */
public class JniThreads {
    static final Set<String> seen = Collections.synchronizedSet(new TreeSet<>());

    static int visit(int n) {
        Thread self = Thread.currentThread();
        seen.add(self.getName() + " daemon=" + self.isDaemon() + " group=" + self.getThreadGroup().getName());
        if (n % 50 == 0) System.gc();
        return n;
    }

    /** Its initialiser waits for a thread that calls back into it. */
    static class Eager {
        static final int ANSWER = askOnThread(Eager.class);

        static int answer() { return 42; }
    }

    static native int askOnThread(Class<?> type);
    static native int runThreads();
    static native void increment(int[] counters);

    public static void main(String[] args) throws Exception {
        System.loadLibrary("JniThreads");
        System.out.println(runThreads());
        seen.forEach(System.out::println);
        System.out.println(Eager.ANSWER);

        AtomicBoolean done = new AtomicBoolean();
        Thread collector = new Thread(() -> { for (int i = 0; i < 20; i++) System.gc(); done.set(true); });
        collector.start();
        boolean exact = true;
        while (!done.get()) {
            int[] counters = new int[1000];
            for (int i = 0; i < 10; i++) increment(counters);
            for (int counter : counters) exact &= counter == 20;
        }
        System.out.println("exact " + exact);
    }
}
