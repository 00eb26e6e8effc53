// releases: 17 21 25
/** When classes are initialised (JVMS 5.5), and what a failed initialiser leaves behind. */
public class Initialisation {
    static int log(String name) { System.out.println("init " + name); return name.length(); }

    interface Bare { int X = log("Bare"); }
    interface WithDefault { int X = log("WithDefault"); default void m() {} }
    static class Parent { static int inherited = log("Parent"); }
    static class Child extends Parent implements Bare, WithDefault { static final int CONSTANT = 4; static { log("Child"); } }
    static class Egg { static int value = Hen.value + 1; }
    static class Hen { static int value = Egg.value + 10; }
    static class Broken { static int value = Integer.parseInt("x"); }
    static class Late { static int value = log("Late"); }

    static int hot(int i) { return i == 29_000 ? Late.value : 0; }

    public static void main(String[] args) {
        System.out.println(Child.CONSTANT + " " + new Child[1].length + " " + Child.class.getSimpleName());
        System.out.println(Child.inherited);
        new Child();
        System.out.println(Egg.value + " " + Hen.value);
        for (int i = 0; i < 2; i++) {
            try {
                System.out.println(Broken.value);
            } catch (LinkageError e) {
                System.out.println(e);
            }
        }
        for (int i = 0; i < 30_000; i++) if (hot(i) != 0) System.out.println("used in round " + i);
    }
}
