import java.net.*;
import java.nio.file.Path;

/** Runs the client in the first folder on the library in each later one, all in loaders of their own. */
public class Host {
    public static void main(String[] folders) throws Exception {
        for (int i = 1; i < folders.length; i++) {
            ClassLoader client = loader(folders[0], loader(folders[i], null));
            client.loadClass("Client").getMethod("main", String[].class).invoke(null, (Object) new String[0]);
        }
    }

    static ClassLoader loader(String folder, ClassLoader parent) throws Exception {
        return new URLClassLoader(new URL[] {Path.of(folder).toUri().toURL()}, parent);
    }
}
