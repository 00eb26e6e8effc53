import java.util.Base64;

/** Encoding an array in Base64, and decoding it again. */
@Kernel.Sizes(small = 48, large = 16_384)
class Base64Coding implements Kernel {
    final byte[] bytes;

    Base64Coding(int size) { bytes = Kernel.randomBytes(size); }

    public long run() { return Base64.getDecoder().decode(Base64.getEncoder().encode(bytes))[bytes.length / 2]; }
}
