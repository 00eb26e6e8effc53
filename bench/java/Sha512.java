import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** The SHA-512 digest of an array. */
@Kernel.Sizes(small = 100, large = 16_384)
class Sha512 implements Kernel {
    final MessageDigest digest = MessageDigest.getInstance("SHA-512");
    final byte[] bytes;

    Sha512(int size) throws Exception { bytes = Kernel.randomBytes(size); }

    public long run() { return ByteBuffer.wrap(digest.digest(bytes)).getLong(); }
}
