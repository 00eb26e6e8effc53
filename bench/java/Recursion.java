/** Static calls. */
class Recursion implements Kernel {
    static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

    public long run() { return fibonacci(31); }
}
