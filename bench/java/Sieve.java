/** Strided array stores. */
class Sieve implements Kernel {
    public long run() {
        boolean[] composite = new boolean[2_000_000];
        int primes = 0;
        for (int n = 2; n < composite.length; n++) {
            if (composite[n]) continue;
            primes++;
            for (int multiple = 2 * n; multiple < composite.length; multiple += n) composite[multiple] = true;
        }
        return primes;
    }
}
