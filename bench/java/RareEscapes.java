/** An object that is seldom looked at again, and on that path may or may not be kept. */
@Kernel.Sizes(small = 100, large = 100_000)
class RareEscapes implements Kernel {
    static final class Span {
        long from, to;
    }

    final int size;
    Span kept;

    RareEscapes(int size) { this.size = size; }

    long measure(int i) {
        Span span = new Span();
        span.from = i;
        span.to = i * 3L;
        if (i % 16 == 0) {
            if (i % 32 == 0) kept = span;
            span.to += 5;
            return span.to * span.from;
        }
        return span.to - span.from;
    }

    public long run() {
        long sum = 0;
        for (int i = 0; i < size; i++) sum += measure(i);
        return sum + kept.to;
    }
}
