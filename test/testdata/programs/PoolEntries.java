// releases: 17 21 25
// vm: --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/jdk.internal.reflect=ALL-UNNAMED
import java.lang.reflect.*;
import java.util.*;

/** The JDK's view of a constant pool, from which libraries find a lambda's target. */
public class PoolEntries {
    static class Subject {
        long field = 1L << 40;
        Object method() { return "text".concat(toString()); }
    }

    public static void main(String[] args) throws Exception {
        new Subject().method();
        Method open = Class.class.getDeclaredMethod("getConstantPool");
        open.setAccessible(true);
        Object pool = open.invoke(Subject.class);
        int size = (int) pool.getClass().getMethod("getSize").invoke(pool);
        for (String getter : List.of("getMethodAt", "getMethodAtIfLoaded", "getFieldAt", "getMemberRefInfoAt", "getNameAndTypeRefInfoAt",
                "getClassRefIndexAt", "getNameAndTypeRefIndexAt", "getClassAt", "getStringAt", "getLongAt")) {
            Set<String> answers = new TreeSet<>();
            for (int index = 1; index <= size; index++) {
                try {
                    Object entry = pool.getClass().getMethod(getter, int.class).invoke(pool, index);
                    answers.add(entry instanceof String[] parts ? String.join(" ", parts) : String.valueOf(entry));
                } catch (InvocationTargetException e) {
                    answers.add(e.getCause().getMessage());
                }
            }
            System.out.println(getter + " " + answers);
        }
    }
}
