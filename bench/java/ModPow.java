import java.math.BigInteger;
import java.util.Random;

/** A modular power of numbers of so many bits, as in RSA. */
@Kernel.Sizes(small = 256, large = 2_048)
class ModPow implements Kernel {
    final BigInteger base, modulus;

    ModPow(int size) {
        base = new BigInteger(size, new Random(1));
        modulus = new BigInteger(size, new Random(2)).setBit(0).setBit(size - 1);
    }

    public long run() { return base.modPow(base, modulus).longValue(); }
}
