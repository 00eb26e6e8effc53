import java.lang.invoke.*;

/** Calls through constant method handles, adapted ones too, and a field reached by a VarHandle. */
@Kernel.Sizes(small = 40, large = 8192)
class Handles implements Kernel {
    static final MethodHandle MIX, MIX_TWICE;
    static final VarHandle LAST;

    static {
        try {
            var lookup = MethodHandles.lookup();
            MIX = lookup.findStatic(Handles.class, "mix", MethodType.methodType(int.class, int.class, int.class));
            MIX_TWICE = MethodHandles.filterReturnValue(MIX, MethodHandles.insertArguments(MIX, 1, 7));
            LAST = lookup.findVarHandle(Handles.class, "last", int.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    final int size;
    int last;

    Handles(int size) { this.size = size; }

    static int mix(int hash, int value) { return Integer.rotateLeft(hash, 5) ^ value * 31; }

    public long run() {
        last = 1;
        try {
            for (int i = 0; i < size; i++) {
                int mixed = (int) MIX.invokeExact((int) LAST.get(this), i);
                LAST.set(this, (int) MIX_TWICE.invokeExact(mixed, i));
            }
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
        return last;
    }
}
