/** Stored code links a lambda ahead, and so initialises an interface whose constant the program has interned itself. */
public class QuietConstants {
    interface Step {
        String LABEL = "interned by the program";

        int apply(int x);

        default int twice(int x) {
            return apply(apply(x));
        }
    }

    static int run(int x) {
        Step step = y -> y * 31 + 7;
        return step.twice(x);
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        String kept = String.join(" ", "interned", "by", "the", "program").intern();
        Runnable first = () -> System.out.println(Step.class.getName()); // loads all that linking a lambda needs
        first.run();
        int x = 0;
        for (int i = 0; i < 3_000_000; i++) {
            x = run(x);
        }
        System.out.println(x + " " + (kept == Step.class.getField("LABEL").get(null)));
    }
}
