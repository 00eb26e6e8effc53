// releases: 17 21 25
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.Callable;

/** What Class and the reflective objects say about each kind of type. */
public class CoreReflection {
    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.TYPE, ElementType.FIELD, ElementType.METHOD, ElementType.PARAMETER, ElementType.RECORD_COMPONENT})
    @interface Tag { String value() default "é\0"; }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Numbers { int i(); long j(); float f(); double d(); char c(); Class<?> type(); }

    sealed interface Shape permits Point, Colour {}
    @Tag record Point<T>(@Tag("x") int x, List<@Tag("t") T> rest) implements Shape {}
    enum Colour implements Shape { RED {}, BLUE }

    @Numbers(i = -1, j = 1L << 40, f = 1.5f, d = -2.5, c = 'c', type = int[].class)
    protected abstract class Member<E extends Exception> extends @Tag("super") ArrayList<E> {
        @Tag("field") transient volatile Map<String, ?> map;
        abstract <R> @Tag R apply(@Tag("parameter") final long a, E... b) throws E, java.io.IOException;
    }

    static void show(String label, Callable<?> action) {
        Object result;
        try {
            result = action.call();
        } catch (Throwable e) {
            result = e;
        }
        System.out.println(label + ": " + (result instanceof Object[] array ? Arrays.deepToString(array) : result));
    }

    static List<String> sorted(Object[] items) {
        return items == null ? null : Arrays.stream(items).map(Object::toString).sorted().toList();
    }

    static Object accessFlags(Class<?> c) throws ReflectiveOperationException {
        return Runtime.version().feature() < 20 ? "no access flags" : Class.class.getMethod("accessFlags").invoke(c);
    }

    public static void main(String[] args) throws Exception {
        class Local {}
        for (Class<?> c : List.of(void.class, int[][].class, Member[].class, Tag.class, Shape.class, Point.class, Colour.class,
                Colour.RED.getClass(), Member.class, Local.class, new Object() {}.getClass())) {
            show(c.toGenericString(), () -> Arrays.asList(c.getSimpleName(), c.getCanonicalName(), c.getModifiers(), accessFlags(c),
                    c.getGenericSuperclass(), sorted(c.getInterfaces()), c.getDeclaringClass(), c.getEnclosingMethod(), c.getNestHost(),
                    sorted(c.getPermittedSubclasses()), c.isRecord(), c.isHidden(), c.desiredAssertionStatus(), c.getAnnotatedSuperclass(),
                    sorted(c.getDeclaredFields()), sorted(c.getDeclaredConstructors()), c.getDeclaredMethods().length));
        }
        show("nest", () -> sorted(Point.class.getNestMembers()));
        show("members", () -> sorted(CoreReflection.class.getDeclaredClasses()));
        for (RecordComponent r : Point.class.getRecordComponents()) {
            show(r.getName(), () -> List.of(r.getAnnotatedType(), r.getAccessor(), sorted(r.getAnnotations())));
        }
        Numbers n = Member.class.getAnnotation(Numbers.class);
        show("constants", () -> List.of(n.i(), n.j(), n.f(), n.d(), n.c(), n.type()));
        Method apply = Member.class.getDeclaredMethod("apply", long.class, Exception[].class);
        show("method", () -> List.of(apply.toGenericString(), apply.getAnnotatedReturnType(), sorted(apply.getParameterAnnotations()[0])));
        show("field", () -> Member.class.getDeclaredField("map").getAnnotatedType());
        show("parameters", () -> Point.class.getDeclaredConstructors()[0].getParameters());
        show("trusted final", () -> {
            Field x = Point.class.getDeclaredField("x");
            x.setAccessible(true);
            x.setInt(new Point<>(1, null), 2);
            return "written";
        });

        for (String name : List.of("", "int", "a/B", "[I", "[V", "[", "[Lno.Such;", "[Ljava.lang.String", "Ljava.lang.String;", "no.Such",
                "java..lang.String", ".java.lang.String", "[".repeat(256) + "I")) {
            show("forName", () -> Class.forName(name));
            show("forName boot", () -> Class.forName(name, false, null));
        }

        Object[] values = {true, (byte) -1, 'x', (short) -2, 1 << 30, (1L << 53) + 1, 1.5f, 2.5, "s", null};
        for (Class<?> c : List.of(boolean.class, byte.class, char.class, short.class, int.class, long.class, float.class, double.class, String.class)) {
            Object array = Array.newInstance(c, 1);
            StringJoiner row = new StringJoiner(" ");
            for (Object value : values) {
                try {
                    Array.set(array, 0, value);
                    row.add(String.valueOf(Array.get(array, 0)));
                } catch (IllegalArgumentException e) {
                    row.add("-");
                }
            }
            System.out.println(c + " " + row);
        }
        show("references", () -> {
            Comparable<?>[] a = {"a", "b", "c"};
            Array.set(a, 1, null);
            Array.set(a, 2, 5);
            return Arrays.asList(Array.get(a, 0), a[1], Array.get(a, 2));
        });
        show("reference index", () -> Array.get(new String[1], -1));
        show("widening get", () -> List.of(Array.getDouble(new byte[] {-3}, 0), Array.getInt(new char[] {0xffff}, 0)));
        show("widening set", () -> { float[] a = {0}; Array.setByte(a, 0, (byte) -3); return a[0]; });
        show("exact get and set", () -> {
            Object bytes = new byte[2], chars = new char[2], shorts = new short[2], ints = new int[2];
            Object longs = new long[2], floats = new float[2], doubles = new double[2];
            Array.setByte(bytes, 1, (byte) -3);
            Array.setChar(chars, 1, '\uffee');
            Array.setShort(shorts, 1, (short) -4);
            Array.setInt(ints, 1, -5);
            Array.setLong(longs, 1, -6L << 40);
            Array.setFloat(floats, 1, 7.5f);
            Array.setDouble(doubles, 1, -8.5);
            return List.of(Array.getByte(bytes, 1), (int) Array.getChar(chars, 1), Array.getShort(shorts, 1), Array.getInt(ints, 1),
                Array.getLong(longs, 1), Array.getFloat(floats, 1), Array.getDouble(doubles, 1), Array.getByte(bytes, 0));
        });
        show("exact index", () -> Array.getInt(new int[1], 1));
        show("narrowing", () -> Array.getInt(new long[1], 0));
        show("not primitive", () -> Array.getInt(new Integer[1], 0));
        show("not an array", () -> Array.getLength("s"));
        show("null array", () -> Array.get(null, 0));
        show("index", () -> Array.get(new int[1], 1));
        show("null element", () -> { Array.set(new int[1], 0, null); return 0; });
        show("unboxed element", () -> { Array.set(new int[1], 0, "s"); return 0; });
        show("wrong element", () -> { Array.set(new String[1], 0, 1); return 0; });
        show("negative", () -> Array.newInstance(int.class, 0, -1));
        show("void", () -> Array.newInstance(void.class, 1));
        show("no dimensions", () -> Array.newInstance(int.class));
        show("too deep", () -> Array.newInstance(int[].class, new int[255]));
        show("matrix", () -> Array.newInstance(int[].class, 2, 1));
    }
}
