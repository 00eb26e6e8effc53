// releases: 17 21 25
import static java.lang.StackWalker.Option.*;

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.Callable;

/** StackWalker's options, batches and nested walks, and caller-sensitive methods. */
public class StackWalks {
    static <T> T descend(int depth, Callable<T> bottom) throws Exception {
        return depth == 0 ? bottom.call() : descend(depth - 1, bottom);
    }

    static List<String> names(StackWalker.Option... options) {
        return StackWalker.getInstance(Set.of(options)).walk(frames -> frames.map(StackWalker.StackFrame::getMethodName).toList());
    }

    static class Callee {
        static Class<?> lookupClass() { return MethodHandles.lookup().lookupClass(); }
        static Class<?> caller() { return StackWalker.getInstance(RETAIN_CLASS_REFERENCE).getCallerClass(); }
    }

    public static void main(String[] args) throws Throwable {
        StackWalker walker = StackWalker.getInstance(RETAIN_CLASS_REFERENCE);
        descend(1, () -> {
            walker.forEach(f -> System.out.println(f + " " + f.getDescriptor() + " " + f.getByteCodeIndex() + " " + f.getDeclaringClass()));
            return null;
        });
        System.out.println(descend(0, () -> names(SHOW_HIDDEN_FRAMES)));
        var names = StackWalks.class.getDeclaredMethod("names", StackWalker.Option[].class);
        System.out.println(names.invoke(null, (Object) new StackWalker.Option[0]));
        System.out.println(names.invoke(null, (Object) new StackWalker.Option[] {SHOW_REFLECT_FRAMES}));
        List<Integer> counts = new ArrayList<>();
        for (int depth : new int[] {2, 3, 4, 5, 18, 19, 20, 900}) {
            counts.add(descend(depth, () -> names().size()) - depth);
        }
        System.out.println(counts);
        int nested = descend(40, () -> walker.walk(outer -> outer.mapToInt(f -> Collections.frequency(names(), "descend")).sum()));
        System.out.println(nested);
        var dropMethods = EnumSet.allOf(StackWalker.Option.class);
        dropMethods.removeIf(option -> !option.name().equals("DROP_METHOD_INFO"));
        System.out.println(StackWalker.getInstance(dropMethods).<Object>walk(s -> s.map(f -> f.getClassName()).toList()));
        System.out.println(Callee.caller() + " " + Callee.class.getDeclaredMethod("caller").invoke(null));
        int ownLookups = 0;
        for (int i = 0; i < 30_000; i++) ownLookups += Callee.lookupClass() == Callee.class ? 1 : 0;
        System.out.println(ownLookups);
        MethodHandle lookup = MethodHandles.lookup().findStatic(MethodHandles.class, "lookup", MethodType.methodType(MethodHandles.Lookup.class));
        Callable<?> reference = MethodHandles::lookup;
        System.out.println(lookup.invoke().toString().replaceAll("/0x.*", "") + " " + MethodHandles.class.getMethod("lookup").invoke(null) + " " + reference.call().toString().startsWith("StackWalks"));
    }
}
