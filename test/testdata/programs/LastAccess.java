// releases: 17 21 25
// vm: -XX:+IgnoreUnrecognizedVMOptions -XX:+VerifyHeap -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,jdk.internal.misc.Unsafe::getAndBitwise*
import java.lang.invoke.*;
import java.lang.ref.WeakReference;

/**
 * A variable handle that is all that leads to a class keeps it loaded until its last access of a static field is over.
 * The flags put a safepoint between the last read of the handle and that of the field, and spoil memory that is freed.
 */
public class LastAccess extends ClassLoader {
    public static class Holder {
        public static int value = 42;
    }

    static volatile int collections;

    static WeakReference<VarHandle> freshHandle() throws Exception {
        byte[] file = LastAccess.class.getResourceAsStream("LastAccess$Holder.class").readAllBytes();
        var field = new LastAccess().defineClass(null, file, 0, file.length).getField("value");
        field.get(null);
        return new WeakReference<>(MethodHandles.publicLookup().unreflectVarHandle(field));
    }

    static boolean isLost(WeakReference<VarHandle> weak) {
        VarHandle handle = weak.get();
        return handle != null && (int) handle.getAndBitwiseOr(0) != 42;
    }

    public static void main(String[] args) throws Exception {
        int lost = 0;
        for (int round = 0; round < 12; round++) {
            WeakReference<VarHandle> weak = freshHandle();
            int before = collections;
            Thread collector = new Thread(() -> { System.gc(); collections++; });
            for (int i = 0; collections == before; i++) {
                if (i == 2000) collector.start();
                if (isLost(weak)) lost++;
            }
        }
        System.out.println("lost " + lost);
    }
}
