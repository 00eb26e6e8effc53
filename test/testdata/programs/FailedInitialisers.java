// releases: 17 21 25
/** What the VM does on behalf of a program when an initialiser has failed. */
public class FailedInitialisers {
    static Survivor survivor;

    static class Survivor implements Cloneable {
        long a, b, c, d, e, f, g;

        static {
            survivor = new Survivor();
            Integer.parseInt("no number");
        }

        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    interface Task {
        int LIMIT = Integer.parseInt("no number");

        void run();

        default void stop() {}
    }

    public static void main(String[] args) throws Exception {
        try {
            new Survivor();
        } catch (ExceptionInInitializerError e) {
            for (int i = 0; i < 20_000; i++) survivor = (Survivor) survivor.copy(); // some need a new allocation buffer
            System.out.println("cloned " + survivor.getClass().getName());
        }
        for (int i = 0; i < 2; i++) {
            try {
                Task task = () -> {};
            } catch (Error e) {
                System.out.println(e.getClass().getName() + " for " + e.getCause().getClass().getName());
            }
        }
    }
}
