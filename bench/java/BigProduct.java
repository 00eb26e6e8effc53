import java.math.BigInteger;
import java.util.Random;

/** The product and the square of numbers of so many bits. */
@Kernel.Sizes(small = 256, large = 8_192)
class BigProduct implements Kernel {
    final BigInteger a, b;

    BigProduct(int size) {
        a = new BigInteger(size, new Random(1));
        b = new BigInteger(size, new Random(2));
    }

    public long run() { return a.multiply(b).longValue() + a.multiply(a).bitLength(); }
}
