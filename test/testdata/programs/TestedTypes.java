// vm: -Xmn4m -XX:+VerifyHeap -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,TestedTypes::by*
/**
 * A load must not leave a loop ahead of the test that gives its object a type, however indirect that test is.
 * From an object of another class it would take a number for a reference, which the collector then follows.
 */
public class TestedTypes {
    static abstract class Base { abstract Object content(); }
    static class Holder extends Base { Object held = "held"; Object content() { return held; } }
    static final class First extends Holder {}
    static final class Second extends Holder {}
    static final class Impostor extends Base { int number = 0x7ffffff1; Object content() { return null; } }

    static Object garbage;

    static int byInheritedMethod(Base base, int mask, int trips) {
        int count = 0;
        if (base == null) return -1;
        for (int i = 0; i < trips; i++) {
            garbage = new long[8];
            if ((i & mask) != 0 && base.content() != null) count++;
        }
        return count;
    }

    static int byFlag(Object object, int mask, int trips) {
        int count = 0;
        if (object == null) return -1;
        int isFirst = object.getClass() == First.class ? 1 : 0;
        for (int i = 0; i < trips; i++) {
            garbage = new long[8];
            if ((i & mask) != 0) {
                if (isFirst == 0) return -2;
                if (((First) object).held != null) count++;
            }
        }
        return count;
    }

    static int byArray(Object[] array, int mask, int trips) {
        int count = 0;
        if (array[0] == null) return -1;
        for (int i = 0; i < trips; i++) {
            garbage = new long[8];
            if ((i & mask) != 0 && ((Holder[]) array)[0].held != null) count++;
        }
        return count;
    }

    static int byEitherArray(Object[] array, int trips) {
        int count = 0;
        if (array[0] == null) return -1;
        for (int i = 0; i < trips; i++) {
            garbage = new long[8];
            if ((array instanceof First[] || array instanceof Second[]) && ((Holder[]) array)[0].held != null) count++;
        }
        return count;
    }

    static int byCopy(Object[] original, int mask, int trips) {
        int count = 0;
        Object[] copy = original.clone();
        if (copy[0] == null) return -1;
        for (int i = 0; i < trips; i++) {
            garbage = new long[8];
            if ((i & mask) != 0 && ((Holder[]) copy)[0].held != null) count++;
        }
        return count;
    }

    static int bySearch(Object[] array, int mask, int trips) {
        int count = 0;
        Object found;
        for (int at = 0; ; at++) {
            if (at >= 4) return -1;
            found = array[at];
            if (found.getClass() != String.class) break;
        }
        for (int i = 0; i < trips; i++) {
            garbage = new long[8];
            if ((i & mask) != 0 && ((Holder) found).held != null) count++;
        }
        return count;
    }

    public static void main(String[] args) {
        Base[] bases = {new First(), new Second()};
        Base impostor = new Impostor();
        Object[][] arrays = {new Holder[] {new First()}, new First[] {new First()}, new Second[] {new Second()}};
        Object[][] lists = {{"", "", new First()}, {"", "", "", new Second()}, {"", "", "", ""}};
        long sum = 0;
        for (int i = 0; i < 12_000; i++) {
            sum += byInheritedMethod(bases[i & 1], 7, 12);
            sum += byFlag(bases[i & 1], (i & 1) == 0 ? 7 : 0, 12);
            sum += byArray(arrays[i % 3], 7, 12);
            sum += byEitherArray(arrays[i % 3], 12);
            sum += byCopy(arrays[i % 3], 7, 12);
            sum += bySearch(lists[i % 3], 7, 12);
        }
        System.out.println(sum);
        System.out.println(byInheritedMethod(impostor, 0, 80_000));
        System.out.println(byFlag(impostor, 0, 80_000));
        System.out.println(byArray(new Object[] {impostor}, 0, 80_000));
        System.out.println(byEitherArray(new Object[] {impostor}, 80_000));
        System.out.println(byCopy(new Object[] {impostor}, 0, 80_000));
        System.out.println(bySearch(new Object[] {impostor}, 0, 80_000));
    }
}
