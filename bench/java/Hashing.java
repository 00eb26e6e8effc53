import java.util.*;

/** The hash codes of arrays, as strings compute them. */
@Kernel.Sizes(small = 20, large = 16_384)
class Hashing implements Kernel {
    final byte[] bytes;
    final int[] ints;

    Hashing(int size) {
        bytes = Kernel.randomBytes(size);
        ints = new Random(1).ints(size).toArray();
    }

    public long run() { return Arrays.hashCode(bytes) + Arrays.hashCode(ints); }
}
