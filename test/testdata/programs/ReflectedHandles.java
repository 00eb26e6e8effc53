import java.lang.invoke.*;
import java.lang.reflect.InvocationTargetException;

/** Core reflection cannot call a signature-polymorphic method. */
public class ReflectedHandles {
    static void call(Class<?> type, String name, Object handle) throws Exception {
        try {
            type.getMethod(name, Object[].class).invoke(handle, (Object) new Object[0]);
        } catch (InvocationTargetException e) {
            System.out.println(e.getCause());
        }
    }

    public static void main(String[] args) throws Exception {
        call(MethodHandle.class, "invokeExact", MethodHandles.zero(int.class));
        call(VarHandle.class, "get", MethodHandles.arrayElementVarHandle(int[].class));
    }
}
