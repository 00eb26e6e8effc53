import java.util.zip.CRC32;

/** The CRC-32 of an array. */
@Kernel.Sizes(small = 100, large = 65_536)
class Crc32 implements Kernel {
    final CRC32 checksum = new CRC32();
    final byte[] bytes;

    Crc32(int size) { bytes = Kernel.randomBytes(size); }

    public long run() {
        checksum.reset();
        checksum.update(bytes, 0, bytes.length);
        return checksum.getValue();
    }
}
