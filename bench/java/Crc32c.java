import java.util.zip.CRC32C;

/** The CRC-32C of an array. */
@Kernel.Sizes(small = 100, large = 65_536)
class Crc32c implements Kernel {
    final CRC32C checksum = new CRC32C();
    final byte[] bytes;

    Crc32c(int size) { bytes = Kernel.randomBytes(size); }

    public long run() {
        checksum.reset();
        checksum.update(bytes, 0, bytes.length);
        return checksum.getValue();
    }
}
