// releases: 21 25
import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.HotSpotDiagnosticMXBean.ThreadDumpFormat;
import java.lang.management.*;
import java.nio.file.*;
import java.util.concurrent.CountDownLatch;

/** What thread listings and dumps show. */
public class ThreadViews {
    static class Outer {}
    static class Middle {}

    static synchronized void hold(CountDownLatch held, CountDownLatch done) throws InterruptedException {
        synchronized (new Outer()) {
            synchronized (ThreadViews.class) {
                held.getCount();
            }
            try {
                throw new IllegalStateException();
            } catch (IllegalStateException e) {
                holdMore(held, done);
            }
        }
    }

    static void holdMore(CountDownLatch held, CountDownLatch done) throws InterruptedException {
        synchronized (new Middle()) {
            held.countDown();
            done.await();
        }
    }

    static volatile boolean mounted, released;

    /** A carrier waits for the virtual thread that it runs. */
    static void carrier() throws InterruptedException {
        Thread virtual = Thread.startVirtualThread(() -> {
            for (mounted = true; !released; ) Thread.onSpinWait();
        });
        while (!mounted) Thread.sleep(1);
        for (ThreadInfo info : ManagementFactory.getThreadMXBean().dumpAllThreads(false, false)) {
            if (info.getLockOwnerId() == virtual.threadId()) System.out.println("carrier: " + info.getThreadState() + " " + info.getLockInfo().getClassName());
        }
        released = true;
        virtual.join();
    }

    public static void main(String[] args) throws Exception {
        carrier();
        for (Thread.Builder builder : new Thread.Builder[] {Thread.ofPlatform(), Thread.ofVirtual()}) {
            CountDownLatch held = new CountDownLatch(1), done = new CountDownLatch(1);
            Thread thread = builder.start(() -> {
                try {
                    hold(held, done);
                } catch (InterruptedException e) {
                    throw new AssertionError(e);
                }
            });
            held.await();
            System.out.println("listed: " + Thread.getAllStackTraces().containsKey(thread));
            if (!thread.isVirtual()) {
                ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(new long[] {thread.threadId()}, true, false)[0];
                for (MonitorInfo monitor : info.getLockedMonitors()) {
                    System.out.println(monitor.getClassName() + " in " + monitor.getLockedStackFrame().getMethodName());
                }
                Path dump = Files.createTempDirectory("dump").resolve("threads.json");
                ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpThreads(dump.toString(), ThreadDumpFormat.JSON);
                System.out.println("dumped: " + Files.readString(dump).contains("ThreadViews$Middle@"));
                Files.delete(dump);
                Files.delete(dump.getParent());
            }
            done.countDown();
            thread.join();
        }
    }
}
