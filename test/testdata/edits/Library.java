package lib000;

import java.lang.invoke.*;
import java.util.function.IntUnaryOperator;

/** The first version of the classes that edits.txt changes. */
public class Library {
    public interface Sized { default int size(int i) { return i + 1; } }
    public interface Shape extends Sized { int area(int i); }
    public interface Marker {}

    public static class Root {
        public int inherited(int i) { return i + 2; }
        public int overridden(int i) { return i + 3; }
    }

    public static class Base extends Root implements Cloneable {
        public int x = 4;
        public int y = 5;
        public long wide = 6;
        public Root next = new Root();
        public static int counter = 7;
        public static int spare = 8;
        public static final Integer LIMIT = 9;
        public static final int STEP = Integer.parseInt("10");
        public int overridden(int i) { return i + 11; }
        public int plain(int i) { return i + x + (Thread.holdsLock(this) ? 100 : 0); }
        public static int twice(int i) { return 2 * i; }
        public Object copy() throws Exception { return clone(); }
    }

    public static class Leaf extends Base implements Shape { public int area(int i) { return i * 12; } }
    public static class Other { public long wide; public int x = 4; }
    public static class Cell { public int value; }
    public record Pair(int first, int second) {}
    public enum Colour { RED, GREEN, BLUE }

    public static class Failure extends RuntimeException { public Failure() { super(null, null, false, false); } }
    public static class Mishap extends Failure {}

    public static final Pair PAIR = new Pair(13, 14);
    public static final Object FIRST = new Base(), SECOND = new Base();
    public static final IntUnaryOperator LAMBDA = i -> i + 15;
    public static final MethodHandle HANDLE = handle();
    public static final VarHandle FIELD = field();
    static final Mishap MISHAP = new Mishap();
    static final Base BASE = new Base();

    static MethodHandle handle() {
        try {
            return MethodHandles.lookup().findVirtual(Root.class, "overridden", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    static VarHandle field() {
        try {
            return MethodHandles.lookup().findVarHandle(Base.class, "y", int.class);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    public static int failSometimes(int i) {
        if (i % 8 == 7 && i > 20_000) throw MISHAP;
        return i;
    }

    public static String name(int i) { return "name" + (i & 3); }

    /** Makes the argument of a probe, by the name of its parameter. */
    public static Object make(String parameter) {
        return switch (parameter) {
            case "base" -> BASE;
            case "leaf" -> new Leaf();
            case "other" -> new Other();
            case "cell" -> new Cell();
            case "pair" -> new Pair(16, 17);
            case "colour" -> Colour.GREEN;
            default -> new Base[1];
        };
    }
}
