import java.util.*;
import java.util.concurrent.*;
import java.util.function.IntUnaryOperator;

/** Jobs whose work is in proportion to their size. */
public class Growth {
    public static void main(String[] args) throws Exception {
        int size = Integer.parseInt(args[1]);
        System.out.println(switch (args[0]) {
            case "calls" -> calls(size, Integer.parseInt(args[2]), Integer.parseInt(args[3]));
            case "threads" -> threads(size);
            default -> heap(size);
        });
    }

    static long calls(int jars, int classes, int calls) throws Exception {
        long sum = 0;
        for (int jar = 0; jar < jars; jar++) {
            for (int i = 0; i < classes; i++) {
                var operator = (IntUnaryOperator) Class.forName("p" + jar + ".C" + i).getConstructor().newInstance();
                for (int call = 0; call < calls; call++) sum += operator.applyAsInt(call);
            }
        }
        return sum;
    }

    /** Every thread allocates, and is alive until all have done so. */
    static long threads(int count) throws Exception {
        var done = new CountDownLatch(count);
        var tasks = new ArrayList<FutureTask<Integer>>();
        for (int i = 0; i < count; i++) {
            tasks.add(new FutureTask<>(() -> {
                var words = new ArrayList<String>();
                for (int word = 0; word < 2000; word++) words.add(Integer.toString(word));
                int hash = words.hashCode();
                words = null;
                done.countDown();
                done.await();
                return hash;
            }));
            new Thread(tasks.getLast()).start();
        }
        long sum = 0;
        for (var task : tasks) sum += task.get();
        return sum;
    }

    /** Fills a map, and then replaces as many entries as it has. */
    static long heap(int mebibytes) {
        int entries = mebibytes * 4096;
        var map = new HashMap<Integer, long[]>();
        var random = new SplittableRandom(1);
        for (int i = 0; i < 2 * entries; i++) map.put(i < entries ? i : random.nextInt(entries), new long[24]);
        return map.size();
    }
}
