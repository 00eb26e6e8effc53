import module java.base;

/** A loop that reads a shared arena notices when another thread closes it, however the loop was compiled. */
public class SharedArenas {
    static final int BYTES = 1 << 16;

    static long read(MemorySegment segment, long count) {
        long total = 0;
        for (long i = 0; i < count; i++) total += segment.get(ValueLayout.JAVA_BYTE, i & (BYTES - 1));
        return total;
    }

    public static void main(String[] args) throws Exception {
        for (int round = 0; round < 3; round++) {
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(BYTES);
            CountDownLatch warm = new CountDownLatch(1);
            Thread reader = Thread.ofPlatform().start(() -> {
                for (int i = 0; i < 300; i++) read(segment, 100);
                warm.countDown();
                try {
                    read(segment, Long.MAX_VALUE);
                } catch (IllegalStateException e) {
                    System.out.println(e.getMessage());
                }
            });
            warm.await();
            Thread.sleep(100);
            arena.close();
            reader.join();
        }
    }
}
