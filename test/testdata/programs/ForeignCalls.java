// vm: --enable-native-access=ALL-UNNAMED
import module java.base;
import static java.lang.foreign.ValueLayout.*;

/** Downcalls and upcalls with each kind of argument and result. */
public class ForeignCalls {
    static final Linker LINKER = Linker.nativeLinker();
    static final Arena ARENA = Arena.ofAuto();
    static final MemoryLayout MIXED = MemoryLayout.structLayout(JAVA_LONG, JAVA_DOUBLE);
    static final MemoryLayout POINT = MemoryLayout.structLayout(JAVA_DOUBLE, JAVA_DOUBLE);
    static final MemoryLayout LARGE = MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG, JAVA_LONG);
    static final FunctionDescriptor UNARY = FunctionDescriptor.of(JAVA_INT, JAVA_INT);

    static { System.loadLibrary("ForeignCalls"); }

    static final MethodHandle APPLY = c("apply", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));

    static MethodHandle c(String name, FunctionDescriptor type, Linker.Option... options) {
        return LINKER.downcallHandle(SymbolLookup.loaderLookup().findOrThrow(name), type, options);
    }

    static MemorySegment java(String name, FunctionDescriptor type, Arena arena) throws Exception {
        return LINKER.upcallStub(MethodHandles.lookup().findStatic(ForeignCalls.class, name, type.toMethodType()), type, arena);
    }

    static MemorySegment point(MemorySegment mixed) {
        return ARENA.allocateFrom(JAVA_DOUBLE, mixed.get(JAVA_LONG, 0), mixed.get(JAVA_DOUBLE, 8));
    }

    static int square(int value) {
        if (value % 1000 == 5) System.gc();
        return value * value;
    }

    static final Set<Thread> CALLERS = ConcurrentHashMap.newKeySet();

    static int negate(int value) {
        CALLERS.add(Thread.currentThread());
        Thread.yield();
        return -value;
    }

    static void values() throws Throwable {
        var type = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_BYTE, JAVA_SHORT, JAVA_INT, JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE, JAVA_INT, JAVA_INT,
            JAVA_INT, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_FLOAT);
        MemorySegment throughJava = LINKER.upcallStub(c("many", type), type, ARENA);
        System.out.println((double) c("call_many", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS)).invokeExact(throughJava));
        System.out.println((byte) c("narrow", FunctionDescriptor.of(JAVA_BYTE, JAVA_INT)).invokeExact(0x1f0));
        System.out.println((float) c("halve", FunctionDescriptor.of(JAVA_FLOAT, JAVA_FLOAT)).invokeExact(3f));
        var variadic = FunctionDescriptor.of(JAVA_DOUBLE, JAVA_INT, JAVA_DOUBLE, JAVA_DOUBLE);
        System.out.println((double) c("sum", variadic, Linker.Option.firstVariadicArg(1)).invokeExact(2, 1.5, 4.0));
    }

    static void structs() throws Throwable {
        var mixed = (MemorySegment) c("mix", FunctionDescriptor.of(MIXED, POINT)).invoke(ARENA, ARENA.allocateFrom(JAVA_DOUBLE, 6, 0.75));
        System.out.println(mixed.get(JAVA_LONG, 0) + " " + mixed.get(JAVA_DOUBLE, 8));
        var rotating = FunctionDescriptor.of(LARGE, LARGE);
        MemorySegment rotate = LINKER.upcallStub(c("rotate", rotating).bindTo(ARENA), rotating, ARENA);
        var callStructs = c("call_structs", FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS, ADDRESS));
        System.out.println((double) callStructs.invokeExact(java("point", FunctionDescriptor.of(POINT, MIXED), ARENA), rotate));
    }

    static void options() throws Throwable {
        Linker.Option errno = Linker.Option.captureCallState("errno"), critical = Linker.Option.critical(true);
        MemorySegment state = ARENA.allocate(Linker.Option.captureStateLayout());
        System.out.println((int) c("fail", UNARY, errno).invokeExact(state, 22) + " " + state.get(JAVA_INT, 0));
        int[] inHeap = new int[6];
        System.out.println((int) c("fail", UNARY, errno, critical).invokeExact(MemorySegment.ofArray(inHeap), 9));
        c("fill", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT), critical).invokeExact(MemorySegment.ofArray(inHeap).asSlice(8), 4);
        System.out.println(Arrays.toString(inHeap));
    }

    static void threads() throws Throwable {
        long total = 0;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment square = java("square", UNARY, arena);
            for (int i = 0; i < 6000; i++) total += (int) APPLY.invokeExact(square, i);
        }
        MemorySegment negate = java("negate", UNARY, ARENA);
        System.out.println(total + " " + (int) c("on_new_thread", FunctionDescriptor.of(JAVA_INT, ADDRESS)).invokeExact(negate));
        Thread caller = CALLERS.iterator().next();
        caller.join();
        System.out.println(CALLERS.size() + " " + caller.isDaemon());
        Thread.ofVirtual().start(() -> {
            try { System.out.println((int) APPLY.invokeExact(negate, 8)); } catch (Throwable e) { e.printStackTrace(); }
        }).join();
    }

    public static void main(String[] args) throws Throwable {
        values();
        structs();
        options();
        threads();
    }
}
