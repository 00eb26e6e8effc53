import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** The MD5 digest of an array. */
@Kernel.Sizes(small = 100, large = 16_384)
class Md5 implements Kernel {
    final MessageDigest digest = MessageDigest.getInstance("MD5");
    final byte[] bytes;

    Md5(int size) throws Exception { bytes = Kernel.randomBytes(size); }

    public long run() { return ByteBuffer.wrap(digest.digest(bytes)).getLong(); }
}
