import java.util.*;
import java.util.function.IntUnaryOperator;

/**
 * Gives a program about references its inputs. Most rounds are tame, so that C2 guesses and moves loads. A wild one has
 * impostors, which have numbers where a Holder has references, and the collector runs inside its loops. At first the
 * program's gates are shut in those, so that its guesses hold. Then they open for nulls, and at last for both.
 */
public abstract class References extends Driver {
    static final int NULLS_FROM = 256, BOTH_FROM = 448, POISON = 0x7654321;
    /** A little of the young generation that the routes set. */
    static final int LITTER_BYTES = 16_000;
    static final boolean COLLECTS_IN_LOOPS = Boolean.getBoolean("collectInLoops");
    static final Holder ABSENT = new Holder(0), FIXED = new First(0);
    /** Comparing a reference with each in turn keeps it alive through a loop. */
    static final Object[] OTHERS = {ABSENT, null};

    static int litterBytes;
    static Object shared;

    /** How many kinds of part are tame: the first three are Holders, then come a rare impostor and a rare null. */
    final int variety;
    /** Whether the code outside the gates sees impostors from the start, and so is compiled for them. */
    final boolean earlyImpostors;
    final Random random;
    final Part[] parts = new Part[8];
    final Object[][] rows = new Object[8][];
    boolean impostors, nulls;

    References(int variety, boolean earlyImpostors, int seed) {
        this.variety = variety;
        this.earlyImpostors = earlyImpostors;
        random = new Random(seed);
    }

    /** A gate is a test of something {@code & mask}. An array is in a. */
    abstract int test(Object o, Object p, Part b, Source f, Holder h, Holder k, Object a, Object[] x, Object[] y, Holder[] z, int mask, int n, int trips);

    /** Allocates less and less, since each collection checks the whole heap. */
    static void litter() { garbage = new byte[litterBytes -= litterBytes >> 5]; }

    void test(int a, int b, long c, float d, double e, Node n, Node m, int[] x, Object o) {
        if (round % 32 == 0) {
            recordInputs();
            replaceInputs();
        }
        boolean isLong = round >= TAME && round % 8 == 1, wild = isLong && round % (round < NULLS_FROM ? 32 : 16) == 1;
        nulls = wild && round >= NULLS_FROM;
        impostors = wild && (round < NULLS_FROM || round >= BOTH_FROM);
        litterBytes = impostors && !nulls ? LITTER_BYTES : 0;
        impostors |= earlyImpostors && round % 4 == 2;
        shared = part();
        IntUnaryOperator call = withInputs(impostors && !nulls ? 0 : 7);
        record(call.applyAsInt(isLong ? 28 : 9 + random.nextInt(5)));
        if (litterBytes == LITTER_BYTES && round < NULLS_FROM - 64) collectDuring(call);
    }

    /** Returns a call of the program, which has yet to be told its trips. */
    IntUnaryOperator withInputs(int mask) {
        Object o = object(), p = object(), a = impostors && oneIn(3) ? numbers() : row();
        Part b = part(), f = part();
        Holder h = holder(), k = holder(), z[] = holderRow();
        Object[] x = row(), y = row();
        int n = random.nextInt();
        return trips -> test(o, p, b, f, h, k, a, x, y, z, mask, n, trips);
    }

    /** Has the collector stop loops that do not allocate. How often they run varies, so nothing of that is recorded. */
    void collectDuring(IntUnaryOperator call) {
        recordInputs();
        if (COLLECTS_IN_LOOPS) {
            Thread collector = new Thread(System::gc);
            collector.start();
            try {
                while (collector.isAlive()) call.applyAsInt(20_000);
            } catch (RuntimeException laterTrip) {
                garbage = laterTrip;
            }
        }
        replaceInputs();
    }

    boolean oneIn(int chances) { return random.nextInt(chances) == 0; }
    boolean isNull() { return nulls ? oneIn(2) : variety >= 5 && oneIn(12); }
    boolean isImpostor() { return impostors ? (nulls ? oneIn(3) : !oneIn(8)) : variety >= 4 && oneIn(8); }

    Holder holder() { return isNull() ? null : (Holder) parts[random.nextInt(3)]; }
    Part part() { return isImpostor() ? parts[oneIn(4) ? 7 : 6] : holder(); }
    Object object() { return impostors && oneIn(12) ? numbers() : part(); }
    Holder[] holderRow() { return isNull() ? null : (Holder[]) rows[random.nextInt(3)]; }
    Object[] row() { return isImpostor() ? rows[3 + random.nextInt(5)] : holderRow(); }
    static int[] numbers() { return new int[] {POISON, POISON, POISON, POISON, POISON, POISON}; }

    void recordInputs() {
        for (Part part : parts) if (part instanceof Holder holder) record(holder.first + 31 * idOf(holder.held) + 961 * idOf(holder.next));
        for (Object[] row : rows) if (row != null) for (Object element : row) record(idOf(element));
    }

    void replaceInputs() {
        int kinds = Math.min(variety, 3);
        for (int i = 0; i < 6; i++) parts[i] = i % kinds == 0 ? new First(i) : i % kinds == 1 ? new Second(i) : new Holder(i);
        Part impostor = parts[6] = new Impostor(6), other = parts[7] = new Stranger(7);
        for (int i = 0; i < 6; i++) {
            ((Holder) parts[i]).held = parts[(i + 1) % 3];
            ((Holder) parts[i]).next = (Holder) parts[(i + 2) % 6];
        }
        for (int i = 0; i < 3; i++) {
            rows[i] = i % kinds == 0 ? new Holder[4] : i % kinds == 1 ? new Second[4] : new First[4];
            for (int at = 0; at < 4; at++) rows[i][at] = parts[i % kinds == 0 ? at : i % kinds == 1 ? 1 : at % 2 * 3];
        }
        rows[3] = new Object[] {impostor, impostor, impostor, impostor};
        rows[4] = new Part[] {other, impostor, other, impostor};
        rows[5] = new Source[] {impostor, other, impostor, parts[0]};
        rows[6] = new Impostor[] {(Impostor) impostor, (Impostor) impostor};
        rows[7] = new Object[] {parts[0], numbers(), impostor, null};
    }

    static int idOf(Object object) { return object instanceof Part part ? part.id : object == null ? -1 : -2; }
}

interface Source { Object content(); }

interface Marked { int mark(); }

abstract class Part implements Source, Cloneable {
    final int id;
    Part(int id) { this.id = id; }
    public abstract Object content();
    int weight() { return id; }
    final void touch() {}
    final Part copy() { try { return (Part) clone(); } catch (CloneNotSupportedException e) { throw new AssertionError(e); } }
}

class Holder extends Part {
    Object held = this;
    Holder next = this;
    int first = 3, second = 5;
    Holder(int id) { super(id); first += id; }
    public Object content() { return held; }
    int weight() { return first; }
}

final class First extends Holder implements Marked {
    Object own = this;
    First(int id) { super(id); }
    public int mark() { return own == held ? 1 : 2; }
}

final class Second extends Holder {
    int number = References.POISON;
    Second(int id) { super(id); }
    int weight() { return next.second; }
}

class Impostor extends Part {
    int a = References.POISON, b = a, c = a, d = a, e = a, f = a;
    Impostor(int id) { super(id); }
    public Object content() { return this; }
}

final class Stranger extends Impostor implements Marked {
    Stranger(int id) { super(id); }
    public int mark() { return a; }
}
