// releases: 17 21 25
import java.io.Serializable;
import java.util.function.IntSupplier;

/** Each way in which a call that had one target gets another, after its caller has been optimised. */
public class Hierarchy {
    interface Base { default int value() { return 1; } }
    interface Refined extends Base { default int value() { return 2; } }
    static class Plain implements Base {}
    static class ByDefault extends Plain implements Refined {}

    static abstract class Root { int value() { return 3; } }
    static class Leaf extends Root {}
    static abstract class Middle extends Root { int value() { return 4; } }
    static class UnderMiddle extends Middle {}

    interface Sized { int size(); }
    static class One implements Sized { public int size() { return 5; } }
    static class Unrelated { public int size() { return 6; } }
    static class Inheriting extends Unrelated implements Sized {}

    interface Task { int run(); }
    static class OnlyTask implements Task { public int run() { return 7; } }

    static int base(Base b) { return b.value(); }
    static int root(Root r) { return r.value(); }
    static int sized(Sized s) { return s.size(); }
    static int task(Task t) { return t.run(); }
    static int same(Serializable s, Object other) { return s.equals(other) ? 9 : 10; }

    static Object late(String name) throws Exception {
        return Class.forName("Hierarchy$" + name).getDeclaredConstructor().newInstance();
    }

    static int warm(IntSupplier call) {
        int sum = 0;
        for (int i = 0; i < 20_000; i++) sum += call.getAsInt();
        return sum;
    }

    public static void main(String[] args) throws Exception {
        System.out.println(warm(() -> base(new Plain())) + " " + base((Base) late("ByDefault")));
        System.out.println(warm(() -> root(new Leaf())) + " " + root((Root) late("UnderMiddle")));
        System.out.println(warm(() -> sized(new One())) + " " + sized((Sized) late("Inheriting")));
        System.out.println(warm(() -> task(new OnlyTask())) + " " + task(() -> 8));
        System.out.println(warm(() -> same("a", "a")) + " " + same(new int[0], "a"));
    }
}
