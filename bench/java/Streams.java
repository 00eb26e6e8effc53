import java.util.stream.*;

/** Deep chains of small calls. */
class Streams implements Kernel {
    public long run() {
        return IntStream.range(0, 200_000).boxed().filter(n -> n % 3 != 0).map(n -> n * 2L)
            .collect(Collectors.groupingBy(n -> n % 100, Collectors.summingLong(n -> n))).get(42L);
    }
}
