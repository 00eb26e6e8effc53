import java.lang.invoke.*;
import java.lang.reflect.*;
import java.nio.*;
import java.util.*;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Methods whose graphs TestOptimisations examines. The arguments name those to run. */
public class Shapes {
    interface Shape { int area(); }

    record Square(int side) implements Shape { public int area() { return side * 1001; } }

    record Strip(int length) implements Shape { public int area() { return length * 1002; } }

    record Corner(int side) implements Shape { public int area() { return side * 1003; } }

    static class Cell implements Cloneable {
        int value;
        Cell next;

        Cell(int value) { this.value = value; }

        synchronized int read() { return value; }

        Cell copy() throws CloneNotSupportedException { return (Cell) clone(); }
    }

    static final Shape[] PAIR = {new Square(1), new Strip(2)}, MANY = {new Square(1), new Strip(2), new Corner(3)};
    static final MethodHandle SCALE;
    static final ByteBuffer DIRECT = ByteBuffer.allocateDirect(400).order(ByteOrder.nativeOrder());
    static int[] ints = new int[100], others = new int[100], many = new int[20_000];
    static double[] doubles = new double[100];
    static byte[] bytes = new byte[16];
    static Object thing = new Square(1);
    static Cell cell = new Cell(1), kept;
    static int total;

    static {
        try {
            SCALE = MethodHandles.lookup().findStatic(Shapes.class, "scale", MethodType.methodType(int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static int scale(int n) { return n * 1004; }

    static boolean isOdd(int n) { return n % 2 != 0 && n % 3 != 0; }

    static int medium(int n) { return (n * 1005 ^ n >> 3) + (n * 7 ^ n >> 5) + (n * 11 ^ n >> 7) + (n * 13 ^ n >> 9) + (n * 17 ^ n >> 11); }

    // has mul \w+ 1002 unless -XX:-UseBimorphicInlining
    static int bimorphic(int n) { return PAIR[n % 3 / 2].area(); }

    // has (?s)mul \w+ 1001.*callinterface unless -XX:-UseTypeProfile
    static int dominant(int n) { return MANY[n % 20 < 18 ? 0 : 1 + n % 2].area(); }

    // lacks = \w+ call unless -XX:-Inline
    static int handle(int n) throws Throwable { return (int) SCALE.invokeExact(n); }

    // lacks call| new unless -XX:-Inline
    static int lambda(int n) {
        IntUnaryOperator add = k -> k + n;
        return add.applyAsInt(5);
    }

    // has mul \w+ 1006 unless -XX:MaxInlineLevel=1
    static int stream(int n) { return IntStream.of(n).map(k -> k * 1006).sum(); }

    // has mul \w+ 1005 unless -XX:FreqInlineSize=35
    static int sizeLimit(int n) { return medium(n); }

    // has mul \w+ 1005 unless -XX:InlineSmallCode=1
    static int compiledCallee(int n) { return medium(n) + medium(n + 1) + medium(n + 2); }

    // lacks subtype|castable unless -XX:-UseTypeProfile
    static int typeTests(int n) { return thing instanceof Shape ? ((Record) thing).hashCode() : n; }

    // lacks = ref new unless -XX:-DoEscapeAnalysis
    static int scalar(int n) { return new Cell(n).value; }

    // lacks b0: freq=1\n(  .*\n)*.* new class unless -XX:-PartialEscapeAnalysis
    static int rareEscape(int n) {
        Cell made = new Cell(n);
        if (n % 16 == 0) kept = made;
        return n;
    }

    // lacks = ref new unless -XX:-ReduceAllocationMerges
    static int carried(int n) {
        Cell sum = new Cell(0);
        for (int k : ints) sum = new Cell(sum.value + k);
        return sum.value;
    }

    // lacks call|= ref new unless -XX:-DoEscapeAnalysis
    static int cloned(int n) throws Exception { return cell.copy().value; }

    // lacks newarray unless -XX:LoopMaxUnroll=0
    static int variableArguments(int n) { return Objects.hash("a", cell); }

    // lacks = ref new unless -XX:-EliminateAutoBox
    static int boxes(int n) {
        Integer sum = n;
        for (int k : ints) sum += k;
        return sum;
    }

    // lacks monitorenter unless -XX:-EliminateLocks
    static int localLock(int n) { return new Cell(n).read(); }

    // lacks (?s)monitorenter.*monitorenter unless -XX:-EliminateLocks
    static int adjacentLocks(int n) {
        Cell shared = cell;
        return shared.read() + shared.read();
    }

    // lacks (?s)monitorenter.*monitorenter unless -XX:-EliminateNestedLocks
    static int nestedLocks(int n) {
        Cell shared = cell;
        synchronized (shared) {
            return shared.read();
        }
    }

    // lacks mul unless -XX:DisablePasses=constants
    static int staysConstant(int n) {
        int factor = 1, sum = 0;
        for (int k : ints) {
            sum = sum * factor ^ k;
            factor = 2 - factor;
        }
        return sum;
    }

    // lacks (?s)store.*store unless -XX:DisablePasses=deadstores
    // lacks load
    static int overwritten(int n) {
        total = n;
        total += 2;
        return n < 0 ? 0 : total;
    }

    // lacks b0: freq=1\n(  .*\n)*.* mul unless -XX:DisablePasses=sink
    static int sunk(int n) {
        int product = n * 1007;
        if (n % 32 == 0) total = product;
        return n;
    }

    // has at=L.* nobarrier unless -XX:DisablePasses=fresh
    static int freshStore(int n) {
        Cell made = new Cell(n);
        made.next = cell;
        kept = made;
        return n;
    }

    // lacks store \w+ 0 unless -XX:-ReduceFieldZeroing
    static int zeroes(int n) {
        kept = new Cell(0);
        return n;
    }

    // has store .* at=I unless -XX:-MergeStores
    static int byteStores(int n) {
        byte[] b = bytes;
        for (int i = 0; i < 4; i++) b[i] = (byte) (n >> 8 * i);
        return n;
    }

    // lacks guard below|newfailure unless -XX:-CompileImplicitExceptions
    static int frequentFailure(int n) {
        try {
            try {
                return ints[n & 127];
            } finally {
                total++;
            }
        } catch (RuntimeException e) {
            return e instanceof IndexOutOfBoundsException ? -1 : -2;
        }
    }

    // has b0: freq=1\n(  .*\n)*.* mul unless -XX:-UseLoopPredicate
    static int invariant(int n) {
        int sum = 0;
        for (int i = 0; i < 50; i++) sum += (others = new int[100]).length ^ n * 1008;
        return sum;
    }

    // lacks b[1-9].*\n(  .*\n)*.* load static unless -XX:DisablePasses=carry
    static int fieldInLoop(int n) {
        for (int k : ints) total = total * 33 ^ k;
        return n;
    }

    // lacks double div
    // has float div
    static int halved(int n) { return n < 0 ? 0 : (int) (n / 8.0 + n / 3f); }

    // lacks range-check unless -XX:-RangeCheckElimination
    static int variableStride(int n) {
        int[] a = ints;
        for (int i = 2, step = 1 + n % 3; i < a.length; i += step) a[i] = 0;
        return n;
    }

    // has (?s)vectorloop.*vectorloop unless -XX:-LoopUnswitching
    static int unswitched(int n) {
        int[] a = ints, b = others;
        for (int i = 0; i < 100; i++) {
            if (n % 2 == 0) a[i] = 0;
            else b[i]++;
        }
        return n;
    }

    // has (?s)( xor .*){8} unless -XX:LoopMaxUnroll=1
    static int unrolled(int n) {
        for (int k : ints) n = n * 33 ^ k;
        return n;
    }

    // has return 4950 unless -XX:DisablePasses=closedforms
    static int sumOfHundred(int n) {
        int sum = 0;
        for (int i = 0; i < 100; i++) sum += i;
        return sum;
    }

    // has vectorloop unless -XX:-UseSuperWord
    // has vectorloop unless -XX:UseAVX=1
    static int reduction(int n) {
        for (int k : ints) n += k * k / 7;
        return n;
    }

    // has f64 sum unless -XX:-UseSuperWord
    static int orderedSum(int n) {
        double sum = 0;
        for (double d : doubles) sum += Math.sqrt(d);
        return (int) sum;
    }

    // has vectorloop unless -XX:-UseSuperWord
    static int buffer(int n) {
        for (int i = 0; i < 400; i += 4) n += DIRECT.getInt(i);
        return n;
    }

    // has copyelements unless -XX:-InlineArrayCopy
    static int arrayCopy(int n) {
        System.arraycopy(ints, 0, others, 1, n % 50);
        return n;
    }

    // The method is compiled again when void has spoilt a guess, though its other call is sure to throw.
    // lacks reason=intrinsic
    static int surelyThrows(int n) {
        for (int i = 0; i < 40; i++) total += i;
        try {
            return (n % 2 == 0 ? Array.newInstance(n % 4 == 0 ? void.class : int.class, 1) : Array.newInstance(null, 1)).hashCode();
        } catch (RuntimeException e) {
            return 0;
        }
    }

    // has bitcount unless -XX:-UsePopCountInstruction
    // has leadingzeros unless -XX:-UseCountLeadingZerosInstruction
    // has trailingzeros unless -XX:-UseCountTrailingZerosInstruction
    static int bits(int n) { return Integer.bitCount(n) + Long.numberOfLeadingZeros(n) + Integer.numberOfTrailingZeros(n); }

    // has double floor unless -XX:-InlineMathNatives
    // lacks = double call
    static int math(int n) { return (int) Math.floor(Math.pow(n, 2) / 3); }

    // What follows a very long loop runs once for each call, and so is not cold.
    // has freq=1\n(  .*\n)*.* mul \w+ 1005
    static int afterLongLoop(int n) {
        for (int i = 0; i < many.length && n > -5; i++) n |= many[i];
        return medium(n);
    }

    // A branch that never ran is a guard, and its code is left out.
    // has guard .* reason=untaken-branch
    // lacks mul
    static int untaken(int n) { return n < 0 ? n * 1009 : n; }

    // Each result of an inlined test goes straight to its side of the branch.
    // lacks phi|select
    static int threaded(int n) {
        if (isOdd(n)) return 1;
        return total++;
    }

    public static void main(String[] names) throws Exception {
        for (int n = 0; n < 100; n++) medium(n);
        for (String name : names) {
            Method method = Shapes.class.getDeclaredMethod(name, int.class);
            for (int n = 0; n < (name.equals("afterLongLoop") ? 50 : 6000); n++) method.invoke(null, n);
        }
    }
}
