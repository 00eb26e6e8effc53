import java.lang.invoke.*;
import java.lang.ref.WeakReference;
import java.nio.*;
import java.util.*;
import java.util.concurrent.FutureTask;
import java.util.function.*;
import java.util.zip.CRC32;

/**
 * Runs random programs, which are its subclasses, and prints a checksum of all that each has done.
 * Early rounds are tame, so that the compilers speculate. Later ones bring extreme values, other classes and nulls.
 */
public abstract class Driver {
    static final int ROUNDS = 640, TAME = 56, EXTREMES = 200, CLASSES = 320, NULLS = 480;
    /** Enough for a profile to be stored and compiled. */
    static final int TRAINING_CALLS = 1100;
    static final int LENGTH = 300;

    static boolean training;
    static int round, pauses;
    static long checksum;

    abstract void test(int a, int b, long c, float d, double e, Node n, Node m, int[] x, Object o);

    static boolean booleanStatic; static byte byteStatic; static short shortStatic; static char charStatic;
    static int intStatic; static long longStatic; static float floatStatic; static double doubleStatic;
    static Node NodeStatic; static Object ObjectStatic; static String StringStatic;
    static Integer IntegerStatic; static Long LongStatic;
    static volatile int volatileStatic;
    static Mixer mixer; static Mixer[] mixers;

    static boolean[] booleans = new boolean[16]; static byte[] bytes = new byte[16]; static short[] shorts = new short[16];
    static char[] chars = new char[16]; static int[] ints = new int[16]; static long[] longs = new long[16];
    static float[] floats = new float[16]; static double[] doubles = new double[16];
    static Node[] Nodes = new Node[16]; static Object[] Objects = new Object[16]; static String[] Strings = new String[16];
    static Integer[] Integers = new Integer[16]; static Long[] Longs = new Long[16];
    static final int[][] GRID = new int[4][16];

    /** Long arrays for loops, and what they are refilled from. */
    static final byte[][] byteArrays = new byte[3][LENGTH]; static final short[][] shortArrays = new short[3][LENGTH];
    static final char[][] charArrays = new char[3][LENGTH]; static final int[][] intArrays = new int[3][LENGTH];
    static final long[][] longArrays = new long[3][LENGTH]; static final float[][] floatArrays = new float[3][LENGTH];
    static final double[][] doubleArrays = new double[3][LENGTH];
    static final Object[][] ObjectArrays = {new Object[LENGTH], new Object[LENGTH], new Long[LENGTH]};

    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(8 * LENGTH).order(ByteOrder.nativeOrder()), ON_HEAP = ByteBuffer.allocate(8 * LENGTH);
    static final ByteBuffer[] BUFFERS = {DIRECT, DIRECT.slice(8, 8 * LENGTH - 8).order(ByteOrder.nativeOrder()), DIRECT, DIRECT};

    static final List<Integer> LIST = new ArrayList<>(List.of(3, -200, 7, 1000));
    static final Tree TREE = Tree.of(1, 14);
    static final Point ORIGIN = new Point(3, -4);
    static final VarHandle INT_FIELD, LONG_ELEMENT = MethodHandles.arrayElementVarHandle(long[].class),
        shortView = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN),
        intView = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN),
        longView = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    /** Each takes a Node and an int. The call site changes between the other two. */
    static final MethodHandle APPLY, APPLY_OR_ADD, CHANGING;
    static final MutableCallSite SITE;
    static final WeakReference<Object> WEAK = new WeakReference<>(ORIGIN);
    static final Shelf[] SHELVES = {new Upper(), new Lower(), new Bare()};

    static final int INPUTS = 1024;
    static final long[] LONGS = new long[INPUTS], SMALL = new long[INPUTS];
    static final double[] DOUBLES = new double[INPUTS];
    static final int[][] INT_ARRAYS = new int[INPUTS][];
    static final int[] STARTS = new int[INPUTS], ENDS = new int[INPUTS], GAPS = new int[INPUTS];
    static final String[] TEXTS = {"", "a", "ab", "Aa", "BB", "key", "\u00e9t\u00e9", "\u4e16\u754c a", "the quick brown fox jumps over a lazy dog"};
    static final byte[] EMPTY_CLASS;

    static {
        try (var empty = Driver.class.getResourceAsStream("Empty.class")) {
            EMPTY_CLASS = empty.readAllBytes();
            INT_FIELD = MethodHandles.lookup().findVarHandle(Node.class, "intField", int.class);
            MethodType ofInt = MethodType.methodType(int.class, int.class);
            APPLY = MethodHandles.lookup().findVirtual(Node.class, "apply", ofInt);
            MethodHandle isLeft = MethodHandles.lookup().findVirtual(Class.class, "isInstance", MethodType.methodType(boolean.class, Object.class))
                .bindTo(Left.class).asType(MethodType.methodType(boolean.class, Node.class));
            APPLY_OR_ADD = MethodHandles.guardWithTest(isLeft, APPLY, MethodHandles.lookup().findVirtual(Node.class, "add", ofInt));
            SITE = new MutableCallSite(APPLY);
            CHANGING = SITE.dynamicInvoker();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
        long[] extremeLongs = {0, -1, 127, -128, 0x7fff, 0x8000, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE};
        double[] extremeDoubles = {0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, Double.MIN_VALUE, 0x1p31, -0x1p31, 0x1p63, 2.5, 1e300};
        Random random = new Random(1);
        for (int i = 0; i < INPUTS; i++) {
            boolean wild = i >= EXTREMES && random.nextInt(8) == 0;
            LONGS[i] = switch (random.nextInt(5)) {
                case 0 -> extremeLongs[random.nextInt(extremeLongs.length)] + (random.nextInt(3) == 0 ? random.nextInt(5) - 2 : 0);
                case 1 -> random.nextLong() >> random.nextInt(64);
                default -> random.nextInt(300) - 140;
            };
            SMALL[i] = wild ? LONGS[i] : random.nextInt(14);
            DOUBLES[i] = i >= EXTREMES && random.nextInt(5) == 0 ? extremeDoubles[random.nextInt(extremeDoubles.length)] : random.nextInt(4000) / 7.0 - 300;
            INT_ARRAYS[i] = i >= CLASSES && random.nextInt(8) == 0 ? new int[12 + random.nextInt(4)] : random.nextBoolean() ? ints : GRID[0];
            STARTS[i] = wild ? (int) LONGS[i] : 4 + random.nextInt(4);
            ENDS[i] = i >= EXTREMES && random.nextInt(8) == 0 ? random.nextInt(LENGTH + 9) : random.nextInt(random.nextInt(4) == 0 ? 20 : LENGTH / 2 - 20);
            GAPS[i] = i >= CLASSES && random.nextInt(8) == 0 ? (int) LONGS[i] : random.nextBoolean() ? random.nextInt(7) - 3 : random.nextInt(70);
        }
        for (int i = 0; i < LENGTH; i++) {
            long whole = LONGS[i];
            byteArrays[2][i] = (byte) whole; shortArrays[2][i] = (short) whole; charArrays[2][i] = (char) whole;
            intArrays[2][i] = (int) whole; longArrays[2][i] = whole; ObjectArrays[2][i] = whole;
            floatArrays[2][i] = (float) (doubleArrays[2][i] = DOUBLES[i + 100]);
        }
    }

    static int smallInput() { return (int) SMALL[round]; }
    static int intInput() { return (int) LONGS[round]; }
    static long longInput() { return LONGS[round + 7]; }
    static float floatInput() { return (float) DOUBLES[round + 3]; }
    static double doubleInput() { return DOUBLES[round]; }
    static Node nodeInput() { return Nodes[round & 15]; }
    static Node otherInput() { return Nodes[round * 5 & 15]; }
    static int[] arrayInput() { return INT_ARRAYS[round]; }
    static Object objectInput() { return Objects[round & 15]; }

    static void record(long value) { checksum = (checksum ^ checksum >>> 29) * 0x9E3779B97F4A7C15L + value; }
    static void record(boolean value) { record(value ? 1 : 2); }
    static void record(double value) { record(Double.doubleToLongBits(value)); }

    static void record(Object value) {
        if (value instanceof Node node) {
            recordFields(node);
            if (node.NodeField != null) recordFields(node.NodeField);
            if (!(node.ObjectField instanceof Node)) record(node.ObjectField);
        } else if (value instanceof int[] array) {
            record(Arrays.hashCode(array));
        } else if (value instanceof Failure failure) {
            record(failure.code);
        } else if (value instanceof Throwable thrown) {
            record(thrown.getClass().getName().hashCode());
        } else {
            record(value instanceof String || value instanceof Number ? value.hashCode() : value == null ? -1 : -2);
        }
    }

    static void recordFields(Node n) {
        record(n.kind() + 3L * n.byteField + 1001L * n.shortField + 100003L * n.charField + ((long) n.intField << 31) + 7 * n.longField + n.volatileField);
        record(n.booleanField ? n.floatField : -n.floatField);
        record(n.doubleField);
    }

    /** Records an exception that has ended a round, and now and then the program's frames in it. */
    static void recover(Throwable thrown) {
        if (thrown instanceof VerifyError || thrown instanceof ClassFormatError || thrown instanceof IncompatibleClassChangeError) throw (Error) thrown;
        record(thrown);
        if (thrown instanceof ArrayIndexOutOfBoundsException) record(thrown.getMessage());
        if (round % 8 != 1) return;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (frame.getClassName().startsWith("Random")) record(frame.getLineNumber());
        }
    }

    /** Is a real call now and then, in which a class is linked and the collector may run. -XX:+StressDeopt acts on that. */
    static void pause() { if (--pauses == 0) upset(); }

    static void upset() {
        try {
            MethodHandles.lookup().defineHiddenClass(EMPTY_CLASS, true);
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    /** Puts the first instance of a class in a static field. No branch of the program goes a new way, so no guess fails. */
    static void introduce(int when, Class<?> late, String field) { if (round == when) instantiate(late, field); }

    static void instantiate(Class<?> late, String field) {
        try {
            late.getEnclosingClass().getDeclaredField(field).set(null, late.getDeclaredConstructor(int.class).newInstance(round));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int agedIn;
    static boolean justAged;
    static Object garbage;

    /** Returns a young object. In a few rounds it first makes all others old. Routes keep it a real call, so no guess fails then. */
    static Object age() {
        if (round % 300 == 150 && agedIn != round) {
            agedIn = round;
            justAged = true;
            System.gc();
        }
        return new int[] {round};
    }

    /** After that, fills a small young generation. It is a real call too. */
    static void churn() {
        for (int i = 0; justAged && i < 100; i++) garbage = new byte[24_000];
        justAged = false;
    }

    static void retarget() { if (round % 256 == 170) SITE.setTarget(round < 256 ? APPLY_OR_ADD : APPLY); }

    static int sum(int... terms) {
        int total = 0;
        for (int term : terms) total = 3 * total + term;
        return total;
    }

    static String clip(String text) { return text.length() > 48 ? text.substring(text.length() - 37) : text; }

    static int viaHandle(MethodHandle handle, Node node, int x) {
        try { return (int) handle.invokeExact(node, x); } catch (RuntimeException e) { throw e; } catch (Throwable e) { throw new AssertionError(e); }
    }

    static <T> void refill(T[] arrays) {
        System.arraycopy(arrays[2], 0, arrays[0], 0, LENGTH);
        System.arraycopy(arrays[2], round % 97, arrays[1], 0, LENGTH - round % 97);
        System.arraycopy(arrays[2], 0, arrays[1], LENGTH - round % 97, round % 97);
    }

    static void renewBuffers() {
        for (ByteBuffer buffer : new ByteBuffer[] {DIRECT, ON_HEAP}) {
            CRC32 contents = new CRC32();
            contents.update(buffer.duplicate());
            record(contents.getValue());
            for (int at = 0; at < buffer.capacity(); at += LENGTH) buffer.put(at, byteArrays[2]);
        }
        BUFFERS[3] = round < CLASSES ? DIRECT : ON_HEAP;
    }

    /** Records the heap and fills it afresh, so that a null or a NaN does not stay for good. */
    static void renew() {
        record(booleanStatic); record(byteStatic); record(shortStatic); record(charStatic); record(intStatic); record(longStatic);
        record(floatStatic); record(doubleStatic); record(NodeStatic); record(ObjectStatic); record(StringStatic);
        record(IntegerStatic); record(LongStatic); record(volatileStatic);
        record(Arrays.hashCode(booleans)); record(Arrays.hashCode(bytes)); record(Arrays.hashCode(shorts)); record(Arrays.hashCode(chars));
        record(ints); record(Arrays.hashCode(longs)); record(Arrays.hashCode(floats)); record(Arrays.hashCode(doubles));
        record(Arrays.hashCode(Strings)); record(Arrays.hashCode(Integers)); record(Arrays.hashCode(Longs));
        booleanStatic = false; byteStatic = 3; shortStatic = -4; charStatic = 5; volatileStatic = 6;
        intStatic = intInput(); longStatic = longInput(); floatStatic = floatInput(); doubleStatic = doubleInput();
        StringStatic = "key"; IntegerStatic = 200; LongStatic = 9L;
        ObjectStatic = NodeStatic = new Left(1);
        NodeStatic.NodeField = NodeStatic;
        for (int[] row : GRID) {
            record(row);
            System.arraycopy(intArrays[2], round % 97, row, 0, 16);
        }
        for (int i = 0; i < 16; i++) {
            record(Nodes[i]); record(Objects[i]);
            long whole = LONGS[round + i];
            booleans[i] = whole > 0; bytes[i] = (byte) whole; shorts[i] = (short) whole; chars[i] = (char) whole;
            Integers[i] = ints[i] = (int) whole; Longs[i] = longs[i] = whole;
            floats[i] = (float) (doubles[i] = DOUBLES[round + i]);
            Strings[i] = TEXTS[(round / 32 + i) % (round < CLASSES ? 6 : TEXTS.length)];
            Nodes[i] = round >= NULLS && i == 9 ? null : round >= CLASSES && i % 3 == 0 ? new Right(i) : round >= CLASSES + 64 && i == 5 ? new Node(i) : new Left(i);
            Objects[i] = round < EXTREMES || i < 10 ? Nodes[i] : i < 12 ? Strings[i] : i < 14 ? Integers[i] : ints;
        }
    }

    /** Ends a round, and reports whether there is another. A program that calls it runs as one long loop. */
    static boolean again() {
        if (training) return (round = (round + 1) % TAME) % 4 != 0;
        if (round == ROUNDS) return false;
        if (++round % 32 == 0) renew();
        if (round % 64 == 6) pauses = 1 + round / 64 % 3;
        return round < ROUNDS;
    }

    void run() {
        round = pauses = 0;
        agedIn = -1;
        SITE.setTarget(APPLY);
        renew();
        renewBuffers();
        for (Object[] arrays : new Object[][] {byteArrays, shortArrays, charArrays, intArrays, longArrays, floatArrays, doubleArrays, ObjectArrays}) refill(arrays);
        for (int[] array : INT_ARRAYS) if (array.length < 16) Arrays.fill(array, 1);
        checksum = 0;
        for (int calls = 0; training ? calls < TRAINING_CALLS : round < ROUNDS; calls++, again()) {
            Node n = nodeInput(), m = otherInput();
            try {
                test(smallInput(), intInput(), longInput(), floatInput(), doubleInput(), n, m, arrayInput(), objectInput());
            } catch (RuntimeException | LinkageError thrown) {
                recover(thrown);
            }
            record(n != null && Thread.holdsLock(n) || m != null && Thread.holdsLock(m));
        }
        renew();
    }

    static volatile String running;

    /** Ends a VM that spins in one program. It goes by processor time, since the machine may be busy. */
    static void watch() throws InterruptedException {
        for (String seen = null; ; Thread.sleep(2000)) {
            if (seen != null && seen == running) {
                for (long start = processorSeconds(); seen == running; Thread.sleep(200)) {
                    if (processorSeconds() - start > 5) Runtime.getRuntime().halt(124);
                }
            }
            seen = running;
        }
    }

    static long processorSeconds() { return ProcessHandle.current().info().totalCpuDuration().get().toSeconds(); }

    public static void main(String[] names) {
        training = Boolean.getBoolean("training");
        Thread watchdog = new Thread(new FutureTask<>(() -> { watch(); return null; }));
        watchdog.setDaemon(true);
        watchdog.start();
        for (String name : names) {
            running = name;
            String result;
            try {
                ((Driver) Class.forName(name).getConstructor().newInstance()).run();
                result = Long.toString(checksum);
            } catch (Throwable thrown) {
                result = "invalid: ".concat(thrown.toString().replace('\n', ' '));
            }
            System.out.print(String.join("", "= ", name, " ", result, "\n"));
        }
        running = null;
    }
}

interface Mixer {
    double mix(long a, float b);
    default int kind() { return 0; }
}

class Node implements Mixer, Cloneable {
    boolean booleanField; byte byteField; short shortField; char charField;
    int intField; long longField; float floatField; double doubleField;
    volatile int volatileField;
    Node NodeField = Driver.NodeStatic;
    Object ObjectField;

    Node(int i) { intField = i; }
    int apply(int x) { return x + intField; }
    public double mix(long a, float b) { return a - b; }
    final Node with(Node next) { NodeField = next; return this; }
    final synchronized int add(int x) { return intField += x; }
    final synchronized int divide(int x) { longField++; return add(1) / x; }
    final Node copy() { try { return (Node) clone(); } catch (CloneNotSupportedException e) { throw new AssertionError(e); } }
}

class Left extends Node {
    Left(int i) { super(i); }
    int apply(int x) { return intField ^= x; }
    public int kind() { return 1; }
}

final class Right extends Node implements IntSupplier {
    Right(int i) { super(i); shortField = (short) i; }
    int apply(int x) { if (x == 5) throw new Failure(x); return super.apply(x) * 3; }
    public double mix(long a, float b) { return doubleField += b; }
    public int kind() { return 2; }
    public int getAsInt() { return shortField; }
}

/** Two classes inherit one method. A third has a number where they have a reference. */
abstract class Shelf { abstract Object content(); }
class Stocked extends Shelf { Object stock = "stock"; Object content() { return stock; } }
final class Upper extends Stocked {}
final class Lower extends Stocked {}
final class Bare extends Shelf { int number = 0x7ffffff1; Object content() { return null; } }

class Tree {
    int key;
    Tree left, right;

    static Tree of(int least, int most) {
        if (least > most) return null;
        Tree root = new Tree();
        root.key = (least + most) / 2;
        root.left = of(least, root.key - 1);
        root.right = of(root.key + 1, most);
        return root;
    }
}

record Point(int x, long y) {}

enum Colour { RED, GREEN, BLUE; static final Colour[] ALL = values(); }

class Failure extends RuntimeException {
    final int code;
    Failure(int code) { super(null, null, false, false); this.code = code; }
}

class Resource implements AutoCloseable {
    final int code;
    Resource(int code) { this.code = code; }
    public void close() { Driver.record(code); if (code == 7) throw new Failure(code); }
}

class Empty {}
