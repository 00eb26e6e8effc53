// releases: 17 21 25
// exit: 1
/** After main throws, its handler runs, the other threads finish, the hooks run, and the exit code is 1. */
public class Uncaught {
    public static void main(String[] args) {
        Thread main = Thread.currentThread();
        main.setUncaughtExceptionHandler((thread, e) -> System.out.println(thread.getName() + " " + e + " " + e.getStackTrace().length));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread daemon = new Thread(new java.util.concurrent.Semaphore(0)::acquireUninterruptibly);
        daemon.setDaemon(true);
        daemon.start();
        new Thread(() -> {
            try {
                main.join();
                System.out.println("main is " + main.getState());
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }).start();
        throw new IllegalStateException("from main");
    }
}
