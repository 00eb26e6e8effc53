/** One call site with two receivers and one with a dominant receiver among four: both are inlined by the profile. */
@Kernel.Sizes(small = 64, large = 8192)
record Receivers(Shape[] pairs, Shape[] mostlySquares) implements Kernel {
    interface Shape { int area(); }

    record Square(int side) implements Shape { public int area() { return side * side; } }

    record Strip(int length) implements Shape { public int area() { return length; } }

    record Corner(int side) implements Shape { public int area() { return side * side / 2; } }

    record Dot() implements Shape { public int area() { return 1; } }

    Receivers(int size) {
        this(new Shape[size], new Shape[size]);
        for (int i = 0; i < size; i++) {
            pairs[i] = i % 3 == 0 ? new Square(i) : new Strip(i);
            mostlySquares[i] = switch (i % 64) {
                case 20 -> new Strip(i);
                case 40 -> new Corner(i);
                case 60 -> new Dot();
                default -> new Square(i);
            };
        }
    }

    public long run() {
        long sum = 0;
        for (Shape shape : pairs) sum += shape.area();
        for (Shape shape : mostlySquares) sum += shape.area();
        return sum;
    }
}
