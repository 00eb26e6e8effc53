import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** Array classes of up to 255 dimensions are made quickly, and have the supertypes of JLS 4.10.3. */
public class DeepArrays {
    static final Class<?>[] ELEMENTS = {int.class, Object.class, Serializable.class, Cloneable.class, Number.class, Integer.class, Comparable.class};

    static boolean isSubtype(Class<?> sub, Class<?> of) {
        while (sub.isArray() && of.isArray()) {
            sub = sub.componentType();
            of = of.componentType();
        }
        if (sub.isArray()) return of == Object.class || of == Serializable.class || of == Cloneable.class;
        return !of.isArray() && of.isAssignableFrom(sub);
    }

    public static void main(String[] args) throws Exception {
        List<Class<?>> types = new ArrayList<>();
        for (Class<?> element : ELEMENTS) {
            for (int dimensions : new int[] {255, 254, 17, 9, 8, 7, 6, 2, 1}) {
                types.add(Class.forName("[".repeat(dimensions) + element.descriptorString().replace('/', '.')));
            }
            types.add(element);
        }
        int related = 0;
        for (Class<?> sub : types) {
            for (Class<?> of : types) {
                if (of.isAssignableFrom(sub) != isSubtype(sub, of)) throw new AssertionError(sub + " and " + of);
                if (of.isAssignableFrom(sub)) related++;
            }
        }
        System.out.println(related + " pairs are related");
    }
}
