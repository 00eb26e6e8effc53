import java.util.stream.*;

/** Deep chains of small calls: inlining of lambdas and streams. */
@Kernel.Sizes(small = 50, large = 50_000)
record Streams(int size) implements Kernel {
    public long run() {
        return IntStream.range(0, size).boxed().filter(n -> n % 3 != 0).map(n -> n * 2L)
            .collect(Collectors.groupingBy(n -> n % 100, Collectors.summingLong(n -> n))).get(2L);
    }
}
