// releases: 17 21 25
// vm: -Xmx64m -XX:AutoBoxCacheMax=1000 -Dmarker=1
import com.sun.management.*;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

/** The platform's management beans report what the program has just done. */
public class Management {
    static void show(String label, Object value) { System.out.println(label + ": " + value); }

    static void startDaemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
    }

    public static void main(String[] args) throws Exception {
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        show("arguments", runtime.getInputArguments().contains("-Dmarker=1"));
        show("pid", runtime.getName().startsWith(ProcessHandle.current().pid() + "@"));
        show("start", Math.abs(runtime.getStartTime() + runtime.getUptime() - System.currentTimeMillis()) < 60_000);
        ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
        long loaded = classes.getTotalLoadedClassCount();
        new Object() {};
        show("classes", classes.getTotalLoadedClassCount() > loaded);
        memory();
        thresholds();
        threads();

        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        show("server", ((CompositeData) server.getAttribute(new ObjectName("java.lang:type=Memory"), "HeapMemoryUsage")).get("max").equals(Runtime.getRuntime().maxMemory()));
        show("processors", server.getAttribute(new ObjectName("java.lang:type=OperatingSystem"), "AvailableProcessors").equals(Runtime.getRuntime().availableProcessors()));
        show("files", ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getOpenFileDescriptorCount() >= 3);
        HotSpotDiagnosticMXBean diagnostic = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String flag : List.of("MaxHeapSize", "UseCompressedOops", "ObjectAlignmentInBytes", "NoSuchFlag")) {
            try {
                show(flag, diagnostic.getVMOption(flag).getValue());
            } catch (IllegalArgumentException e) {
                show(flag, e.getMessage());
            }
        }
        diagnostic.setVMOption("HeapDumpPath", "a folder");
        show("changed", diagnostic.getVMOption("HeapDumpPath"));
        show("boxes", List.of(Integer.valueOf(1000) == Integer.valueOf(1000), Integer.valueOf(1001) == Integer.valueOf(1001)));
        Object dump = server.invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "threadPrint",
            new Object[] {new String[] {"-l"}}, new String[] {String[].class.getName()});
        show("dump", dump.toString().contains("Found 1 deadlock."));
    }

    static long collections() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(c -> c.getCollectionCount()).sum();
    }

    static void memory() throws Exception {
        CountDownLatch told = new CountDownLatch(1);
        for (var collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((notification, handback) -> {
                var info = GarbageCollectionNotificationInfo.from((CompositeData) notification.getUserData());
                if (info.getGcAction().contains("major") && !info.getGcInfo().getMemoryUsageAfterGc().isEmpty()) told.countDown();
            }, null, null);
        }
        byte[] kept = new byte[8 << 20];
        long before = collections();
        System.gc();
        told.await();
        show("collections", collections() > before);
        long afterCollection = 0, peak = 0;
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getType() != MemoryType.HEAP) continue;
            afterCollection += pool.getCollectionUsage().getUsed();
            peak += pool.getPeakUsage().getUsed();
        }
        long used = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        show("heap", List.of(used > kept.length, afterCollection > kept.length, peak > kept.length));
        java.lang.ref.Reference.reachabilityFence(kept);
    }

    static void thresholds() throws Exception {
        MemoryPoolMXBean old = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP && pool.isUsageThresholdSupported()).findFirst().orElseThrow();
        BlockingQueue<String> told = new LinkedBlockingQueue<>();
        ((NotificationEmitter) ManagementFactory.getMemoryMXBean()).addNotificationListener((n, handback) -> told.add(n.getType()), null, null);
        System.gc();
        long limit = old.getUsage().getUsed() + (6 << 20);
        old.setUsageThreshold(limit);
        old.setCollectionUsageThreshold(limit);
        show("below", old.isUsageThresholdExceeded());
        byte[] kept = new byte[16 << 20];
        System.gc();
        Set<String> kinds = new TreeSet<>();
        while (kinds.size() < 2) kinds.add(told.take());
        show("above", List.of(kinds, old.isUsageThresholdExceeded(), old.getUsageThresholdCount()));
        java.lang.ref.Reference.reachabilityFence(kept);

        MemoryPoolMXBean classes = ManagementFactory.getMemoryPoolMXBeans().stream().filter(pool -> pool.getName().equals("Metaspace")).findFirst().orElseThrow();
        classes.setUsageThreshold(1);
        System.gc();
        while (classes.getUsageThresholdCount() == 0) Thread.sleep(1);
        if (!classes.isUsageThresholdExceeded()) throw new AssertionError(classes.getUsage());
    }

    static void threads() throws Exception {
        MemoryMXBean heapBean = ManagementFactory.getMemoryMXBean();
        heapBean.setVerbose(true);
        boolean verbose = heapBean.isVerbose();
        heapBean.setVerbose(false);
        show("verbose", verbose + " " + heapBean.isVerbose());
        var bean = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = bean.getCurrentThreadAllocatedBytes();
        List<byte[]> kept = List.of(new byte[1 << 20]);
        show("allocated", bean.getCurrentThreadAllocatedBytes() - allocated >= kept.get(0).length);
        long byAll = bean.getTotalThreadAllocatedBytes();
        Thread brief = new Thread(() -> kept.get(0)[0] = Arrays.copyOf(kept.get(0), 1 << 20)[5]);
        brief.start();
        brief.join();
        show("allocated by all", bean.getTotalThreadAllocatedBytes() - byAll >= 1 << 20);
        show("time", bean.getThreadCpuTime(Thread.currentThread().getId()) > 0);
        show("unknown thread", bean.getThreadInfo(1L << 40) + " " + bean.getThreadCpuTime(1L << 40));
        show("no deadlock", bean.findDeadlockedThreads());

        Object monitor = new StringBuilder();
        ReentrantLock lock = new ReentrantLock();
        Phaser both = new Phaser(2);
        bean.setThreadContentionMonitoringEnabled(true);
        int daemons = bean.getDaemonThreadCount();
        startDaemon("parked", () -> { synchronized (monitor) { both.arriveAndAwaitAdvance(); lock.lock(); } });
        startDaemon("blocked", () -> { lock.lock(); both.arriveAndAwaitAdvance(); synchronized (monitor) { lock.unlock(); } });
        while (bean.findDeadlockedThreads() == null) Thread.sleep(1);
        show("daemons", bean.getDaemonThreadCount() - daemons);
        show("monitors alone", bean.findMonitorDeadlockedThreads());
        Thread.sleep(30);
        ThreadInfo[] infos = bean.getThreadInfo(bean.findDeadlockedThreads(), true, true);
        Arrays.sort(infos, Comparator.comparing(ThreadInfo::getThreadName));
        for (ThreadInfo info : infos) {
            show(info.getThreadName(), List.of(info.getThreadState(), info.getLockInfo().getClassName(), info.getLockOwnerName(),
                info.getLockedMonitors().length, info.getLockedSynchronizers().length, info.getStackTrace()[0].getClassName()));
            show("stalled", (info.getThreadState() == Thread.State.BLOCKED ? info.getBlockedTime() : info.getWaitedTime()) >= 30);
        }
        show("all", Arrays.stream(bean.dumpAllThreads(false, false)).anyMatch(info -> info.getThreadName().equals("main")));
    }
}
