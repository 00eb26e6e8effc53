// vm: --add-opens=java.base/jdk.internal.misc=ALL-UNNAMED
import java.lang.reflect.Method;

/** What the library marks as contended shares no cache line with its neighbours. */
public class PaddedFields {
    static long offset(String type, String field) throws Exception {
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        Method offset = unsafe.getMethod("objectFieldOffset", Class.class, String.class);
        return (long) offset.invoke(unsafe.getMethod("getUnsafe").invoke(null), Class.forName("java.util.concurrent." + type), field);
    }

    public static void main(String[] args) throws Exception {
        System.out.println(offset("atomic.Striped64$Cell", "value") >= 128);
        System.out.println(offset("ForkJoinPool$WorkQueue", "top") - offset("ForkJoinPool$WorkQueue", "base") >= 128);
        System.out.println(offset("atomic.AtomicLong", "value") >= 128);
    }
}
