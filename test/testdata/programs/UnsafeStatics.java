// releases: 17 21 25
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Libraries pass a static field's class to Unsafe as its base, without asking staticFieldBase. */
@SuppressWarnings("removal")
public class UnsafeStatics {
    static final Unsafe UNSAFE;
    static final long COUNT;
    static int count;
    static Object latest;
    int own;

    static {
        try {
            Field instance = Unsafe.class.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            UNSAFE = (Unsafe) instance.get(null);
            COUNT = UNSAFE.staticFieldOffset(UnsafeStatics.class.getDeclaredField("count"));
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void increment(Object base, long offset) { UNSAFE.putInt(base, offset, UNSAFE.getInt(base, offset) + 1); }

    static void incrementCount() { UNSAFE.getAndAddInt(UnsafeStatics.class, COUNT, 1); }

    public static void main(String[] args) throws Exception {
        System.out.println(UNSAFE.getObject(MethodHandles.Lookup.class, UNSAFE.staticFieldOffset(MethodHandles.Lookup.class.getDeclaredField("IMPL_LOOKUP"))));
        Field field = UnsafeStatics.class.getDeclaredField("latest");
        UNSAFE.putObject(UnsafeStatics.class, UNSAFE.staticFieldOffset(field), new StringBuilder("young"));
        System.gc();
        System.out.println(latest + " " + UNSAFE.getObject(UNSAFE.staticFieldBase(field), UNSAFE.staticFieldOffset(field)));

        UnsafeStatics object = new UnsafeStatics();
        long own = UNSAFE.objectFieldOffset(UnsafeStatics.class.getDeclaredField("own"));
        for (int i = 0; i < 30_000; i++) increment(object, own);
        for (int i = 0; i < 30_000; i++) increment(UnsafeStatics.class, COUNT);
        for (int i = 0; i < 30_000; i++) incrementCount();
        System.out.println(object.own + " " + count);
    }
}
