// releases: 21
// vm: --enable-preview --enable-native-access=ALL-UNNAMED
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.Arrays;

/** The foreign function API as JDK 21 previews it. */
public class PreviewForeign {
    static final Linker LINKER = Linker.nativeLinker();

    static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(LINKER.defaultLookup().find(name).orElseThrow(), type, options);
    }

    static int compare(MemorySegment a, MemorySegment b) { return Integer.compare(a.get(JAVA_INT, 0), b.get(JAVA_INT, 0)); }

    public static void main(String[] args) throws Throwable {
        MemorySegment escaped;
        try (Arena arena = Arena.ofShared()) {
            MethodHandle strlen = function("strlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS), Linker.Option.isTrivial());
            MemorySegment text = escaped = arena.allocateUtf8String("seventeen");
            long total = 0;
            for (int i = 0; i < 20_000; i++) total += (long) strlen.invokeExact(text);
            System.out.println(total);

            MemorySegment buffer = arena.allocate(64);
            function("sprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_INT, JAVA_DOUBLE), Linker.Option.firstVariadicArg(2))
                .invoke(buffer, arena.allocateUtf8String("%d %.2f"), 7, 2.5);
            System.out.println(buffer.getUtf8String(0));

            var quotient = (MemorySegment) function("ldiv", FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG))
                .invoke(arena, 17L, 5L);
            System.out.println(Arrays.toString(quotient.toArray(JAVA_LONG)));

            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            Object closed = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno")).invoke(state, -1);
            System.out.println(closed + " " + state.get(JAVA_INT, 0));

            var pointer = ADDRESS.withTargetLayout(JAVA_INT);
            var comparison = FunctionDescriptor.of(JAVA_INT, pointer, pointer);
            MethodHandle compare = MethodHandles.lookup().findStatic(PreviewForeign.class, "compare", comparison.toMethodType());
            MemorySegment numbers = arena.allocateArray(JAVA_INT, 5, 3, 9, 1);
            function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS))
                .invoke(numbers, 4L, 4L, LINKER.upcallStub(compare, comparison, arena));
            System.out.println(Arrays.toString(numbers.toArray(JAVA_INT)));
        }
        System.out.println(escaped.scope().isAlive());
    }
}
