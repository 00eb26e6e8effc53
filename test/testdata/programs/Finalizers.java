// releases: 17 21 25
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/** Every object with a finalizer is finalized once, however it was made and however hot that code is. */
@SuppressWarnings("removal")
public class Finalizers {
    static final int COUNT = 6000;
    static final AtomicInteger finalized = new AtomicInteger();

    static class Base {}

    static class Mortal extends Base implements Cloneable {
        @Override protected void finalize() { finalized.incrementAndGet(); }

        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static class Heir extends Mortal {}

    static class Stillborn extends Mortal {
        Stillborn() { throw new IllegalStateException(); }
    }

    static final Mortal original = new Mortal();

    static void count(String name, Callable<?> maker) throws Exception {
        for (int i = 0; i < COUNT; i++) maker.call();
        for (int tries = 0; tries < 100 && finalized.get() < COUNT; tries++) {
            System.gc();
            System.runFinalization();
            Thread.sleep(tries);
        }
        System.out.println(name + " " + finalized.getAndSet(0));
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 20_000; i++) new Base(); // the shared constructors are compiled before any finalizer is seen
        count("new", Mortal::new);
        count("unused", () -> new Heir() == null);
        count("clone", original::copy);
        count("reflection", Mortal.class.getDeclaredConstructor()::newInstance);
        count("failed constructor", () -> {
            try {
                return new Stillborn();
            } catch (IllegalStateException e) {
                return null;
            }
        });
    }
}
