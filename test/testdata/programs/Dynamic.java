// releases: 21 25
import java.lang.invoke.*;
import java.util.List;
import java.util.stream.*;

/** invokedynamic's bootstrap methods, method handles, VarHandles and a call site that changes under hot code. */
public class Dynamic {
    sealed interface Shape permits Circle, Square {}
    record Circle(double radius) implements Shape {}
    record Square(int side, String label) implements Shape {}

    static final MutableCallSite SITE = new MutableCallSite(MethodHandles.identity(long.class));
    static final MethodHandle INVOKER = SITE.dynamicInvoker();
    volatile long counter;

    static double area(Shape shape) {
        return switch (shape) {
            case Circle(double radius) -> 3 * radius * radius;
            case Square(int side, String label) when label.isEmpty() -> -side;
            case Square square -> square.side() * square.side();
        };
    }

    static long step(long value) throws Throwable { return (long) INVOKER.invokeExact(value); }

    public static void main(String[] args) throws Throwable {
        List<Shape> shapes = List.of(new Circle(2), new Square(3, ""), new Square(4, "big"));
        System.out.println(shapes + " " + shapes.stream().map(Dynamic::area).toList() + " " + shapes.contains(new Circle(2)));
        System.out.println(IntStream.range(0, 20).filter(i -> i % 3 == 0).mapToObj(i -> "<" + i + '>').collect(Collectors.joining()));

        MethodHandles.Lookup lookup = MethodHandles.lookup();
        MethodHandle sum = lookup.findStatic(Long.class, "sum", MethodType.methodType(long.class, long.class, long.class));
        long total = 0;
        for (int i = 0; i < 30_000; i++) {
            if (i == 25_000) SITE.setTarget(MethodHandles.insertArguments(sum, 0, 1_000_000L));
            total += step(i);
        }
        System.out.println(total + " " + sum.invokeWithArguments(1, 'a'));

        Dynamic target = new Dynamic();
        VarHandle counter = lookup.findVarHandle(Dynamic.class, "counter", long.class);
        System.out.println(counter.compareAndSet(target, 0L, 5L) + " " + counter.getAndAdd(target, 2L) + " " + target.counter);
        try {
            step((long) sum.invokeExact(1, 2));
        } catch (WrongMethodTypeException e) {
            System.out.println(e.getMessage());
        }
    }
}
