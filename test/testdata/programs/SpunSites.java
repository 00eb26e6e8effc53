// releases: 21 25
import java.io.*;
import java.lang.invoke.SerializedLambda;
import java.util.*;
import java.util.function.*;

/** Lambdas, concatenation, record methods and pattern switches, which the VM links without their bootstrap methods. */
public class SpunSites {
    static final StringBuilder log = new StringBuilder();

    static void show(String label, Supplier<Object> value) {
        try {
            System.out.println(label + ": " + value.get());
        } catch (RuntimeException e) {
            System.out.println(label + ": " + e.getClass().getName() + " in " + e.getStackTrace()[0].getMethodName().replaceAll("\\d", ""));
        }
    }

    interface Marker {}
    interface Shaped<T> { T make(T from); }
    interface Texts { String make(String from); }
    interface Bridged extends Shaped<String>, Texts {}
    interface Saved extends Serializable { Object get(); }
    interface Loud {
        Object NOTE = log.append("Loud initialised;");
        int run();
        default int twice() { return run() * 2; }
    }
    interface Wide { double of(byte b, char c, short s, int i, long l, float f); }

    static double sum(long b, int c, float s, double i, float l, double f) { return b + c + s + i + l + f; }
    static <T> T any(T value) { return value; }
    static long widened(long value) { return value + 1; }
    private int secret = 7;
    private int reveal() { return secret; }

    static Object copy(Object o) throws Exception {
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(o);
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    static Runnable plain() { return () -> {}; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void lambdas() throws Exception {
        long big = 1L << 40; double half = .5; char letter = 'x'; int[] cells = {3};
        Supplier<String> captures = () -> big + " " + half + letter + cells[0];
        show("captures", captures::get);
        show("widening", () -> ((Wide) SpunSites::sum).of((byte) -1, 'a', (short) 2, 3, 4L, .5f));
        show("unbox and widen", () -> ((Function<Character, Long>) SpunSites::widened).apply('a'));
        show("box and unbox", () -> ((IntUnaryOperator) SpunSites::any).applyAsInt(5));
        show("unbox any number", () -> ((ToLongFunction<Integer>) SpunSites::any).applyAsLong(6));
        show("unbox a boolean", () -> ((Predicate<Boolean>) SpunSites::any).test(true));
        show("unbox null", () -> ((ToIntFunction<Integer>) SpunSites::any).applyAsInt(null));
        show("wrong argument", () -> ((Function) (Function<String, Integer>) String::length).apply(1));
        show("null receiver", () -> ((Function<String, Integer>) String::length).apply(null));
        show("constructor", () -> ((Function<String, StringBuilder>) StringBuilder::new).apply("made").reverse());
        show("private", () -> ((IntSupplier) new SpunSites()::reveal).getAsInt());
        show("interface", () -> ((ToIntFunction<List<?>>) List::size).applyAsInt(List.of(1, 2)));
        show("interface static", () -> ((Function<Object, List<Object>>) List::of).apply(1));
        show("dropped results", () -> { ((LongConsumer) SpunSites::widened).accept(1); ((Consumer<String>) log::append).accept("-"); return log; });
        Bridged bridged = (Bridged & Marker) s -> s + "!";
        show("bridges", () -> ((Shaped<String>) bridged).make("a") + ((Texts) bridged).make("b") + (bridged instanceof Marker));
        show("same object", () -> plain() == plain());
        log.append("before;");
        Loud loud = () -> 2;
        show("initialisation", () -> log + " " + loud.twice());

        Class<?> c = captures.getClass();
        System.out.println(c.getName().replaceAll("0x.*", "") + " " + c.isHidden() + c.isSynthetic() + " " + c.getModifiers() + " " + c.getNestHost()
                + " " + c.getDeclaredMethods().length + " " + c.getDeclaredFields()[3].getName() + " " + (c.getProtectionDomain() == SpunSites.class.getProtectionDomain()));

        Saved saved = () -> big + "" + letter + cells.length;
        System.out.println(((Saved) copy(saved)).get());
        System.out.println(((Comparator<String>) copy(Comparator.comparing((Function<String, Integer> & Serializable) String::length))).compare("ab", "c"));
        for (Object f : List.of((Function<List<?>, String> & Serializable) List::toString, (Supplier<Object> & Serializable) new Stack<>()::size, (Saved) ArrayList::new)) {
            var replace = f.getClass().getDeclaredMethod("writeReplace");
            replace.setAccessible(true);
            System.out.println(((SerializedLambda) replace.invoke(f)) + " " + (copy(f) != null));
        }
    }

    record Noisy(String name) {
        @Override public String toString() { log.append(name); return name.isEmpty() ? null : name; }
        @Override public int hashCode() { log.append(name); return name.length(); }
        @Override public boolean equals(Object o) { log.append(name); return o != null; }
    }

    static void concatenation() {
        byte b = -3; short s = 300; char wide = '\u20ac', narrow = '\u00e9'; long l = Long.MIN_VALUE; String none = null; boolean yes = true;
        System.out.println("<" + b + s + narrow + l + yes + !yes + none + 1.5f * b + -0.0 * s + ">");
        System.out.println("a" + wide + "b" + s);
        System.out.println(s + "\ud83d\ude00" + narrow + b + "\u0100");
        System.out.println(("\u0001" + s + "\u0002\0" + b).chars().boxed().toList());
        String one = "one";
        System.out.println(((one + "") == one) + " " + (none + none) + new Noisy("") + (char[]) null);
    }

    record Empty() {}
    record All(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text, Object o) {}
    record Pair(Noisy first, Noisy second) {}

    static void records() {
        Function<Double, All> all = d -> new All(true, (byte) -1, 'c', (short) 2, 3, 1L << 35, Float.NaN, d, "t", null);
        System.out.println(all.apply(.25) + " " + all.apply(.25).hashCode() + " " + new Empty() + new Empty().hashCode() + new Empty().equals(new Empty()));
        System.out.println(all.apply(0.).equals(all.apply(0.)) + " " + all.apply(0.).equals(all.apply(-0.)) + " " + all.apply(0.).equals(null) + all.apply(0.).equals("x"));
        log.setLength(0);
        Pair p = new Pair(new Noisy("a"), new Noisy("")), q = new Pair(new Noisy("c"), new Noisy("d")), r = new Pair(null, q.second);
        System.out.println(p.toString() + q.hashCode() + q.equals(p) + q.equals(r) + r.equals(q) + r.hashCode() + r + " " + log);
        record Local<T>(T value) {}
        System.out.println(new Local<>(List.of(1)) + " " + new Local<>(new char[] {'x'}).toString().startsWith("Local[value=[C@"));
    }

    enum Colour { RED, GREEN { }, BLUE }

    static String kind(Object o) {
        return switch (o) {
            case null -> "null";
            case String s when s.isEmpty() -> "empty";
            case CharSequence s -> "text";
            case int[] a -> "ints";
            case Pair(Noisy a, Noisy b) when a == null -> "half";
            case Record r -> "record";
            default -> "other";
        };
    }

    static void switches() {
        for (Object o : new Object[] {null, "", "a", new int[0], new Pair(null, null), new Pair(new Noisy("a"), null), 1}) System.out.print(kind(o) + " ");
        for (Integer i : List.of(1, 70000, 5, -2)) System.out.print(switch (i) { case 1, 70000 -> "listed "; case Integer n when n > 0 -> "positive "; default -> "rest "; });
        for (Character c : List.of('a', 'b')) System.out.print(switch (c) { case 'a' -> "first "; case Character other -> "later "; });
        for (String s : List.of("x", "yy", "z")) System.out.print(switch (s) { case "x" -> "x "; case String t when t.length() > 1 -> "long "; default -> "short "; });
        for (Colour c : Colour.values()) System.out.print(switch (c) { case GREEN -> "green "; case Colour d when d.ordinal() > 0 -> "late "; case Colour d -> "early "; });
        System.out.println();
    }

    public static void main(String[] args) throws Exception {
        lambdas();
        concatenation();
        records();
        switches();
    }
}
