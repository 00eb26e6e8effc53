import java.lang.foreign.*;
import java.nio.*;

/** Loops over a direct buffer and over a segment that is allocated for each run, and numbers written byte by byte. */
@Kernel.Sizes(small = 256, large = 65_536)
record Buffers(ByteBuffer direct, byte[] bytes) implements Kernel {
    Buffers(int size) { this(ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder()), new byte[size]); }

    public long run() {
        long sum = 0;
        for (int i = 0; i < direct.limit(); i += 4) direct.putInt(i, i);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocate(bytes.length, 4);
            for (int i = 0; i < bytes.length / 4; i++) segment.setAtIndex(ValueLayout.JAVA_INT, i, direct.getInt(4 * i) + 1);
            for (long i = 0; i < bytes.length / 4; i++) sum += segment.getAtIndex(ValueLayout.JAVA_INT, i);
        }
        for (int i = 0; i < bytes.length; i += 4) {
            int word = i * 0x9e3779b9;
            bytes[i] = (byte) (word >> 24);
            bytes[i + 1] = (byte) (word >> 16);
            bytes[i + 2] = (byte) (word >> 8);
            bytes[i + 3] = (byte) word;
        }
        return sum + bytes[bytes.length - 1];
    }
}
