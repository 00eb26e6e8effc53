// releases: 17 21 25
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Every way in which a method handle can name a member, and fail to. */
public class MemberHandles {
    interface Shape {
        String name();
        default String describe() { return "a " + name() + secret(); }
        private String secret() { return "!"; }
        static String none() { return "no shape"; }
    }
    static abstract class Base implements Shape {
        protected long size = 3;
        static double scale = 1.5;
        public String toString() { return "base"; }
        final String fixed() { return "fixed"; }
        public abstract String name();
    }
    static class Square extends Base {
        public String name() { return "square"; }
        public String toString() { return "square"; }
        static MethodHandles.Lookup lookup() { return MethodHandles.lookup(); }
    }
    record Point(int x) {}
    static class Late {
        static int value = 7;
        static { System.out.println("Late is initialised"); }
    }
    interface Attempt { Object run() throws Throwable; }

    static String many(int a, long b, double c, Object d, float e, long f, byte g, String h) {
        return a + " " + b + " " + c + " " + d + " " + e + " " + f + " " + g + " " + h;
    }

    static void show(String what, Attempt attempt) {
        try {
            System.out.println(what + ": " + attempt.run());
        } catch (Throwable t) {
            System.out.println(what + ": " + t.getClass().getName());
        }
    }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType TEXT = methodType(String.class);

    static void virtual(Class<?> through, String name) {
        show(through.getSimpleName() + "." + name, () -> {
            MethodHandle handle = LOOKUP.findVirtual(through, name, TEXT);
            return handle.invoke(new Square()) + ", " + LOOKUP.revealDirect(handle);
        });
    }

    public static void main(String[] args) throws Throwable {
        for (Class<?> through : List.of(Shape.class, Base.class, Square.class))
            for (String name : List.of("name", "describe", "toString", "fixed", "secret", "none"))
                virtual(through, name);
        Square square = new Square();
        show("static", () -> LOOKUP.findStatic(Shape.class, "none", TEXT).invoke());
        show("not static", () -> LOOKUP.findStatic(Square.class, "name", TEXT));
        show("super", () -> Square.lookup().findSpecial(Base.class, "toString", TEXT, Square.class).invoke(square));
        show("abstract super", () -> Square.lookup().findSpecial(Base.class, "name", TEXT, Square.class));
        show("constructor", () -> LOOKUP.findConstructor(Point.class, methodType(void.class, int.class)).invoke(4));
        show("abstract class", () -> LOOKUP.findConstructor(Base.class, methodType(void.class)).invoke());
        show("private", () -> LOOKUP.findVirtual(String.class, "isLatin1", methodType(boolean.class)));
        show("public lookup", () -> MethodHandles.publicLookup().findVirtual(String.class, "trim", TEXT).invoke(" x "));
        show("array clone", () -> ((int[]) LOOKUP.findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {9}))[0]);
        show("null receiver", () -> LOOKUP.findVirtual(Shape.class, "name", TEXT).invoke((Shape) null));
        show("wrong receiver", () -> LOOKUP.findVirtual(Shape.class, "name", TEXT).invoke("text"));
        show("stack arguments", () -> LOOKUP.unreflect(MemberHandles.class.getDeclaredMethod("many", int.class, long.class, double.class,
            Object.class, float.class, long.class, byte.class, String.class)).invoke(1, 2L << 40, 3.5, square, 4.5f, -5L, (byte) -6, "end"));
        show("reflected interface", () -> LOOKUP.unreflect(Shape.class.getMethod("describe")).invoke(square));
        show("reflected invoke", () -> MethodHandle.class.getMethod("invoke", Object[].class).invoke(MethodHandles.zero(int.class), (Object) new Object[0]));

        show("inherited field", () -> LOOKUP.findGetter(Square.class, "size", long.class).invoke(square));
        show("static field", () -> LOOKUP.findStaticVarHandle(Base.class, "scale", double.class).getAndAdd(1.0) + " " + Base.scale);
        show("field is static", () -> LOOKUP.findGetter(Base.class, "scale", double.class));
        show("no field", () -> LOOKUP.findGetter(Base.class, "size", int.class));
        show("record field", () -> {
            var x = Point.class.getDeclaredField("x");
            x.setAccessible(true);
            return LOOKUP.unreflectSetter(x);
        });
        MethodHandle late = LOOKUP.findStaticGetter(Late.class, "value", int.class);
        show("late", () -> (int) late.invokeExact());

        MutableCallSite site = new MutableCallSite(MethodHandles.constant(int.class, 1));
        MethodHandle invoker = site.dynamicInvoker();
        int sum = 0;
        for (int i = 0; i < 20_000; i++) {
            if (i == 15_000) site.setTarget(MethodHandles.constant(int.class, 2));
            sum += (int) invoker.invokeExact();
        }
        Callable<String> inherited = square::describe;
        System.out.println(sum + " " + inherited.call());
    }
}
