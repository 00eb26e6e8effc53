import java.util.*;

/** A producer and a consumer that wait and notify on a bounded queue. */
@Kernel.Sizes(small = 1, large = 64)
record Handoff(int size) implements Kernel {
    public boolean startsThreads() { return true; }

    public long run() throws InterruptedException {
        int items = 200 * size;
        Queue<Integer> queue = new ArrayDeque<>();
        Thread producer = Thread.ofPlatform().start(() -> {
            for (int i = 0; i < items; i++) synchronized (queue) {
                while (queue.size() == size) await(queue);
                queue.add(i);
                queue.notify();
            }
        });
        long sum = 0;
        for (int i = 0; i < items; i++) synchronized (queue) {
            while (queue.isEmpty()) await(queue);
            sum += queue.remove();
            queue.notify();
        }
        producer.join();
        return sum;
    }

    static void await(Object monitor) {
        try {
            monitor.wait();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
