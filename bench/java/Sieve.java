/** Strided array stores. */
@Kernel.Sizes(small = 1_000, large = 2_000_000)
record Sieve(int size) implements Kernel {
    public long run() {
        boolean[] composite = new boolean[size];
        int primes = 0;
        for (int n = 2; n < composite.length; n++) {
            if (composite[n]) continue;
            primes++;
            for (int multiple = 2 * n; multiple < composite.length; multiple += n) composite[multiple] = true;
        }
        return primes;
    }
}
