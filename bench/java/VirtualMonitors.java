/** Pairs of virtual threads that take turns through a monitor, and so unmount while they wait for it. */
@Kernel.Sizes(small = 1, large = 500)
record VirtualMonitors(int size) implements Kernel {
    public boolean startsThreads() { return true; }

    public long run() throws InterruptedException {
        Thread[] threads = new Thread[2 * size];
        int[][] turns = new int[size][1];
        for (int t = 0; t < threads.length; t++) {
            int[] turn = turns[t / 2];
            int side = t % 2;
            threads[t] = Thread.startVirtualThread(() -> {
                for (int i = 0; i < 5000 / size; i++) synchronized (turn) {
                    while (turn[0] % 2 != side) Handoff.await(turn);
                    turn[0]++;
                    turn.notify();
                }
            });
        }
        for (Thread thread : threads) thread.join();
        return java.util.Arrays.stream(turns).mapToLong(turn -> turn[0]).sum();
    }
}
