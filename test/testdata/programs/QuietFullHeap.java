// vm: -Xmx16m
import java.util.Arrays;

/**
 * Binding stored code on a full heap must not throw in a call that allocates nothing, or leave a class failed.
 * Loading a class there must end, though the class of the usual failure has not been loaded either.
 */
public class QuietFullHeap {
    static class Element {}

    static class Labelled {
        static final String LABEL = "interned by the program";
        static int count;
    }

    static Object[] hoard;
    static Object sink;

    static void makeArray(boolean wanted) {
        if (wanted) {
            sink = new Element[1];
        }
    }

    static void useLiteral(boolean wanted) {
        if (wanted) {
            sink = "also interned by the program";
        }
    }

    static void useClass(boolean wanted) {
        if (wanted) {
            Labelled.count++;
        }
    }

    static void fillHeap() {
        for (int length = 1 << 16; length > 0; length /= 16) {
            try {
                while (true) {
                    Object[] more = new Object[length];
                    more[0] = hoard;
                    hoard = more;
                }
            } catch (OutOfMemoryError full) {
                // go on with smaller pieces
            }
        }
    }

    public static void main(String[] args) {
        String label = String.join(" ", "interned", "by", "the", "program").intern();
        Object[] loaded = {new Element(), Labelled.class, OutOfMemoryError.class, label, String.join(" ", "also", label).intern()};
        boolean[] threw = new boolean[3];
        fillHeap();
        for (int kind = 0; kind < threw.length; kind++) {
            try {
                switch (kind) {
                    case 0 -> makeArray(false);
                    case 1 -> useLiteral(false);
                    default -> useClass(false);
                }
            } catch (OutOfMemoryError e) {
                threw[kind] = true;
            }
        }
        try {
            sink = java.util.BitSet.class;
        } catch (OutOfMemoryError e) {
            // a VM may or may not have room for it
        }
        hoard = null;
        System.out.println(Arrays.toString(threw));
        for (int i = 0; i < 40_000; i++) {
            makeArray(i % 2 == 0);
            useLiteral(i % 2 == 0);
            useClass(i % 2 == 0);
        }
        System.out.println(Labelled.count + " " + (sink == loaded[4]));
    }
}
