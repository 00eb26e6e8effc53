// releases: 21 25
import static java.nio.file.StandardOpenOption.*;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;

/** Touching a mapped file beyond its end throws, then or soon after, in compiled code too. */
public class TruncatedMapping {
    static int incrementAll(ByteBuffer buffer) {
        for (int i = 9000; i < 9100; i++) buffer.put(i, (byte) (buffer.get(i) + 1));
        return 0;
    }

    static double touch(ByteBuffer buffer, int kind) {
        return switch (kind) {
            case 0 -> buffer.get(9000);
            case 1 -> buffer.getDouble(9000);
            case 2 -> buffer.putLong(9000, 1).position();
            case 3 -> buffer.putDouble(9000, 1).position();
            case 4 -> incrementAll(buffer);
            default -> buffer.asIntBuffer().get(2000, new int[100]).position();
        };
    }

    public static void main(String[] args) throws Exception {
        try (FileChannel file = FileChannel.open(Files.createTempFile("mapped", ""), READ, WRITE, DELETE_ON_CLOSE)) {
            ByteBuffer buffer = file.map(FileChannel.MapMode.READ_WRITE, 0, 1 << 14);
            for (int i = 0; i < 20_000; i++) touch(buffer, i % 5);
            file.truncate(0);
            for (int kind = 0; kind < 6; kind++) {
                try {
                    touch(buffer, kind);
                    Thread.sleep(1);
                    System.out.println("no error");
                } catch (InternalError e) {
                    System.out.println(e);
                }
            }
        }
    }
}
