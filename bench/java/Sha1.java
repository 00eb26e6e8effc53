import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** The SHA-1 digest of an array. */
@Kernel.Sizes(small = 100, large = 16_384)
class Sha1 implements Kernel {
    final MessageDigest digest = MessageDigest.getInstance("SHA-1");
    final byte[] bytes;

    Sha1(int size) throws Exception { bytes = Kernel.randomBytes(size); }

    public long run() { return ByteBuffer.wrap(digest.digest(bytes)).getLong(); }
}
