// releases: 17 21 25
// exit: 143
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;

/** A handled signal reaches its handler, and SIGTERM runs the shutdown hooks. */
public class Signals {
    public static void main(String[] args) throws Exception {
        CountDownLatch handled = new CountDownLatch(1);
        Signal.handle(new Signal("WINCH"), signal -> { System.out.println(signal + " " + signal.getNumber()); handled.countDown(); });
        Signal.raise(new Signal("WINCH"));
        handled.await();
        for (String name : new String[] {"SEGV", "NONSENSE"}) {
            try {
                Signal.handle(new Signal(name), signal -> {});
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
        for (String synonym : new String[] {"CLD", "POLL"}) System.out.println(synonym + " " + new Signal(synonym).getNumber());
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Signal.raise(new Signal("TERM"));
        new CountDownLatch(1).await();
    }
}
