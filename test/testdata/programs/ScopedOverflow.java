// releases: 21 25
// vm: --enable-preview -Xss256k
/** A binding ends with its scope, also when the stack overflows on the way in or out. */
public class ScopedOverflow {
    static final ScopedValue<Integer> DEPTH = ScopedValue.newInstance();
    static int wrong;

    static void descend(int depth) {
        try {
            ScopedValue.where(DEPTH, depth + 1).run(() -> descend(depth + 1));
        } catch (StackOverflowError e) {
            // The frames above look at their bindings.
        }
        if (DEPTH.get() != depth) wrong++;
    }

    public static void main(String[] args) throws InterruptedException {
        ScopedValue.where(DEPTH, 0).run(() -> ScopedValue.where(DEPTH, 1).run(DEPTH::get));
        Runnable rounds = () -> {
            for (int i = 0; i < 30; i++) ScopedValue.where(DEPTH, 0).run(() -> descend(0));
            System.out.println(wrong + " " + DEPTH.isBound());
        };
        rounds.run();
        Thread.ofPlatform().start(rounds).join();
    }
}
