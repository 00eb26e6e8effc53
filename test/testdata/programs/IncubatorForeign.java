// releases: 17
// vm: --add-modules=jdk.incubator.foreign --enable-native-access=ALL-UNNAMED
import static java.lang.invoke.MethodType.methodType;
import static jdk.incubator.foreign.CLinker.*;

import java.lang.invoke.*;
import java.util.*;
import jdk.incubator.foreign.*;

/** The foreign function API as JDK 17 incubates it. */
public class IncubatorForeign {
    static final CLinker LINKER = CLinker.getInstance();

    static MethodHandle function(String name, MethodType type, FunctionDescriptor layout) {
        return LINKER.downcallHandle(systemLookup().lookup(name).orElseThrow(), type, layout);
    }

    static double weigh(long a, long b, long c, long d, long e, long f, long g, long h, double scale) {
        System.gc();
        return scale * (a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h);
    }

    public static void main(String[] args) throws Throwable {
        try (ResourceScope scope = ResourceScope.newSharedScope()) {
            MethodHandle strlen = function("strlen", methodType(long.class, MemoryAddress.class), FunctionDescriptor.of(C_LONG, C_POINTER));
            MemoryAddress text = toCString("seventeen", scope).address();
            long total = 0;
            for (int i = 0; i < 6000; i++) total += (long) strlen.invokeExact(text);
            System.out.println(total);

            var pair = FunctionDescriptor.of(MemoryLayout.structLayout(C_LONG, C_LONG), C_LONG, C_LONG);
            var quotient = (MemorySegment) function("ldiv", methodType(MemorySegment.class, long.class, long.class), pair)
                .invoke(SegmentAllocator.ofScope(scope), 17L, 5L);
            System.out.println(Arrays.toString(quotient.toLongArray()));

            MethodType type = methodType(double.class, Collections.nCopies(8, long.class)).appendParameterTypes(double.class);
            var layout = FunctionDescriptor.of(C_DOUBLE, C_LONG, C_LONG, C_LONG, C_LONG, C_LONG, C_LONG, C_LONG, C_LONG, C_DOUBLE);
            MemoryAddress upcall = LINKER.upcallStub(MethodHandles.lookup().findStatic(IncubatorForeign.class, "weigh", type), layout, scope);
            System.out.println(LINKER.downcallHandle(upcall, type, layout).invoke(1, 2, 3, 4, 5, 6, 7, 8, 0.5));
        }
    }
}
