import java.io.*;
import java.util.concurrent.locks.LockSupport;

/** Each of many threads defines a large class in a loader of its own, drops it, and then idles. */
public class IdleLoaders extends ClassLoader {
    static byte[] paddedClass(int padding) throws IOException {
        var bytes = new ByteArrayOutputStream();
        var out = new DataOutputStream(bytes);
        out.write(new byte[] {(byte) 0xca, (byte) 0xfe, (byte) 0xba, (byte) 0xbe, 0, 0, 0, 52, 0, 5});
        for (String name : new String[] {"Padded", "java/lang/Object"}) {
            out.write(1);
            out.writeUTF(name);
        }
        out.write(new byte[] {7, 0, 1, 7, 0, 2, 0, 1, 0, 3, 0, 4, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1});
        out.writeInt(padding);
        out.write(new byte[padding]);
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        byte[] padded = paddedClass(8 << 20);
        for (int i = 0; i < 100; i++) {
            Thread thread = new Thread(() -> {
                new IdleLoaders().defineClass("Padded", padded, 0, padded.length);
                while (true) LockSupport.park();
            });
            thread.setDaemon(true);
            thread.start();
            while (thread.isAlive() && thread.getState() != Thread.State.WAITING) Thread.sleep(1);
            if (!thread.isAlive()) return;
        }
        System.out.println("ran");
    }
}
