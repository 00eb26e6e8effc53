import java.lang.invoke.*;
import java.nio.*;

/** Wide accesses to a byte array may overlap in part, at constant indices too. */
public class OverlappingViews {
    static final VarHandle INTS = view(int[].class), LONGS = view(long[].class);

    static VarHandle view(Class<?> type) { return MethodHandles.byteArrayViewVarHandle(type, ByteOrder.LITTLE_ENDIAN); }

    static int storeOverStore(byte[] bytes, int value) {
        INTS.set(bytes, 0, value);
        INTS.set(bytes, 2, -1);
        return (int) INTS.get(bytes, 0);
    }

    static long storeOverLoad(byte[] bytes, long value) {
        long before = (long) LONGS.get(bytes, 7);
        LONGS.set(bytes, 0, value << 56);
        return before * 31 + (long) LONGS.get(bytes, 7);
    }

    static int inNewBuffer(short value) {
        ByteBuffer buffer = ByteBuffer.wrap(new byte[8]);
        return buffer.putShort(2, value).putShort(1, (short) 0x1234).getShort(2);
    }

    public static void main(String[] args) {
        byte[] bytes = new byte[16];
        long[] sums = new long[3];
        for (int i = 0; i < 30_000; i++) {
            sums[0] += storeOverStore(bytes, i);
            sums[1] = sums[1] * 3 + storeOverLoad(bytes, i);
            sums[2] += inNewBuffer((short) i);
        }
        for (long sum : sums) System.out.println(sum);
    }
}
