import java.lang.management.*;
import java.util.*;

/** A question about several threads may repeat an id, or give one that no thread has. */
public class BeanQueries {
    public static void main(String[] args) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long own = Thread.currentThread().threadId();
        long[] ids = {own, 9999, own};
        for (ThreadInfo[] infos : List.of(threads.getThreadInfo(ids, 1), threads.getThreadInfo(ids, true, true, 1))) {
            System.out.println(Arrays.stream(infos).map(i -> i == null ? null : i.getThreadName() + " " + i.getStackTrace().length).toList());
        }
        System.out.println(Arrays.stream(threads.getThreadCpuTime(ids)).map(Long::signum).boxed().toList());
    }
}
