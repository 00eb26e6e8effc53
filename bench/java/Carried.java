/** Immutable values that a loop carries or that branches choose between, and a clone: none need be allocated. */
@Kernel.Sizes(small = 100, large = 100_000)
record Carried(int size, Settings defaults) implements Kernel {
    record Point(double x, double y) {
        Point plus(Point other) { return new Point(x + other.x, y + other.y); }
    }

    static class Settings implements Cloneable {
        int width = 3, height = 4;

        Settings withWidth(int width) throws CloneNotSupportedException {
            Settings copy = (Settings) clone();
            copy.width = width;
            return copy;
        }
    }

    Carried(int size) { this(size, new Settings()); }

    public long run() throws Exception {
        Point at = new Point(0, 0);
        Double distance = 0.0;
        for (int i = 0; i < size; i++) {
            Settings settings = defaults.withWidth(i & 7);
            at = at.plus(i % 3 == 0 ? new Point(settings.width, 1) : new Point(-1, settings.height));
            distance += at.x;
        }
        return (long) (distance + at.y);
    }
}
