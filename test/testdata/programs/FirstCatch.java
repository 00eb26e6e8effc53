import java.io.IOException;
import java.io.InputStream;

/** A handler catches the first error of its loader's life, although no stack is left to ask that loader for a class. */
public class FirstCatch {
    public static class Deep implements Runnable {
        static int recurse(int depth) {
            return recurse(depth + 1) + 1;
        }

        public void run() {
            try {
                recurse(0);
            } catch (Throwable t) {
                System.out.println("caught " + t);
            }
        }
    }

    static class Loader extends ClassLoader {
        Runnable make(String name) throws IOException, ReflectiveOperationException {
            try (InputStream in = FirstCatch.class.getResourceAsStream(name + ".class")) {
                byte[] file = in.readAllBytes();
                return (Runnable) defineClass(name, file, 0, file.length).getConstructor().newInstance();
            }
        }
    }

    public static void main(String[] args) throws Exception {
        new Loader().make("FirstCatch$Deep").run();
    }
}
