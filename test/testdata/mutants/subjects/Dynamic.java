import java.lang.invoke.*;
import java.util.function.*;

public class Dynamic {
    sealed interface Term permits Literal, Sum {}

    record Literal(long value, String label) implements Term {}

    record Sum(Term left, Term right) implements Term {}

    enum Sign { PLUS, MINUS }

    private static final VarHandle COUNT;
    private int count;

    static {
        try {
            COUNT = MethodHandles.lookup().findVarHandle(Dynamic.class, "count", int.class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static long value(Term term) {
        Judge.burn();
        return switch (term) {
            case Literal literal -> literal.value();
            case Sum(Term left, Term right) -> value(left) + value(right);
        };
    }

    public static long run(int n) {
        Dynamic self = new Dynamic();
        LongUnaryOperator scale = x -> x * n + (int) COUNT.getAndAdd(self, 2);
        BiFunction<Long, String, Term> literal = Literal::new;
        Term term = new Sum(literal.apply(scale.applyAsLong(3), "n" + n + '.' + 2.5), new Literal(Sign.values()[n & 1].ordinal(), null));
        return value(term) + term.toString().length() + self.count + (term.equals(new Sum(term, term)) ? 1 : 0);
    }
}
