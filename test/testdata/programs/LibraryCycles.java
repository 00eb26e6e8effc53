import java.lang.constant.MethodTypeDesc;
import java.util.function.Supplier;

/** The descriptors of primitive types can be initialised only after others, which a lambda is enough for. */
public class LibraryCycles {
    public static void main(String[] args) {
        Supplier<Object> parse = () -> MethodTypeDesc.ofDescriptor("(I)V");
        System.out.println(parse.get());
    }
}
