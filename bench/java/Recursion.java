/** Static calls. */
@Kernel.Sizes(small = 10, large = 27)
record Recursion(int size) implements Kernel {
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    public long run() { return fibonacci(size); }
}
