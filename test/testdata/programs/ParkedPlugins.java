// vm: -Xmx40m
import java.io.IOException;
import java.io.InputStream;

/** Loaders whose optimised code was once suspended in a virtual thread are unloaded before the heap counts as full. */
public class ParkedPlugins {
    public static class Plugin implements Runnable {
        static final byte[] DATA = new byte[10 << 20];

        static synchronized void step(int i) {
            DATA[i]++;
            if (i % 512 == 0) {
                Thread.yield();
            }
        }

        public void run() {
            for (int i = 0; i < 30_000; i++) {
                step(i);
            }
        }
    }

    static class Loader extends ClassLoader {
        Runnable make(String name) throws IOException, ReflectiveOperationException {
            try (InputStream in = ParkedPlugins.class.getResourceAsStream(name + ".class")) {
                byte[] file = in.readAllBytes();
                return (Runnable) defineClass(name, file, 0, file.length).getConstructor().newInstance();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < 6; i++) {
            Thread.startVirtualThread(new Loader().make("ParkedPlugins$Plugin")).join();
            System.out.println("ran plugin " + i);
        }
    }
}
