import java.util.zip.Adler32;

/** The Adler-32 of an array. */
@Kernel.Sizes(small = 100, large = 65_536)
class Adler implements Kernel {
    final Adler32 checksum = new Adler32();
    final byte[] bytes;

    Adler(int size) { bytes = Kernel.randomBytes(size); }

    public long run() {
        checksum.reset();
        checksum.update(bytes, 0, bytes.length);
        return checksum.getValue();
    }
}
