import java.util.*;

/** instanceof and casts, to classes, interfaces and arrays, of objects of many classes. */
@Kernel.Sizes(small = 40, large = 8192)
record TypeTests(Object[] objects) implements Kernel {
    TypeTests(int size) {
        this(new Object[size]);
        Object[] kinds = {"text", new StringBuilder("more"), 7, 9L, new ArrayList<>(List.of(1)), new TreeSet<>(), new String[3], new Object()};
        Random random = new Random(size);
        Arrays.setAll(objects, i -> kinds[random.nextInt(kinds.length)]);
    }

    public long run() {
        long sum = 0;
        for (Object object : objects) {
            if (object instanceof Number number) sum += number.intValue();
            if (object instanceof CharSequence text) sum += text.length();
            if (object instanceof Iterable) sum += ((Collection<?>) object).size();
            if (object instanceof Comparable<?>[] array) sum += array.length;
        }
        return sum;
    }
}
