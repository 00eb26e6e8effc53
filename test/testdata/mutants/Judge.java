import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;

/** Loads each damaged class among its sound neighbours, runs those that pass, and prints a line for each. */
public class Judge {
    static final long ENDLESS_NANOS = 300_000_000;
    static final Error EMPTY = new Error(null, null, false, false) {};
    static int fuel;
    static volatile int current = -1;

    /** The subjects call this in their loops, so that most endless ones stop. */
    public static void burn() {
        if (--fuel < 0) throw EMPTY;
    }

    static class Loader extends ClassLoader {
        final Map<String, byte[]> classes;

        Loader(Map<String, byte[]> classes) { this.classes = classes; }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null) throw new ClassNotFoundException(name);
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    /** The arguments are the subjects' folder, the file of mutants, how many of them to skip, and how patient to be. */
    public static void main(String[] args) throws Exception {
        Map<String, byte[]> sound = new HashMap<>();
        for (File file : new File(args[0]).listFiles()) sound.put(file.getName().replace(".class", ""), Files.readAllBytes(file.toPath()));
        watch(Thread.currentThread(), ENDLESS_NANOS * Integer.parseInt(args[3]));
        var in = new DataInputStream(new ByteArrayInputStream(Files.readAllBytes(Path.of(args[1]))));
        for (int i = 0; in.available() > 0; i++) {
            String name = in.readUTF();
            var classes = new HashMap<>(sound);
            classes.put(name, in.readNBytes(in.readInt()));
            if (i >= Integer.parseInt(args[2])) System.out.println(judge(new Loader(classes), name, i));
        }
    }

    static String judge(Loader loader, String name, int number) {
        try {
            Class.forName(name, false, loader).getDeclaredConstructors(); // this links it
        } catch (LinkageError | ClassNotFoundException | SecurityException e) {
            // HotSpot has verified such a class, but cannot tell its references from its numbers.
            if (String.valueOf(e.getMessage()).startsWith("Illegal class file encountered")) return "refused although legal";
            return "refused " + e.getClass().getSimpleName();
        }
        current = number;
        long hash = 0;
        Set<String> thrown = new TreeSet<>();
        for (int n = 0; n < 60; n++) {
            fuel = 300;
            try {
                Method run = loader.loadClass(name.replaceFirst("\\$.*", "")).getMethod("run", int.class);
                hash = hash * 31 + (Long) run.invoke(null, n);
            } catch (Throwable t) {
                thrown.add((t instanceof InvocationTargetException ? t.getCause() : t).getClass().getName());
            }
        }
        current = -1;
        return "ran " + hash + " " + thrown;
    }

    /** Ends the VM when one mutant has had too much of the processor. */
    static void watch(Thread runner, long nanos) {
        Thread.ofPlatform().daemon().start(() -> {
            var threads = ManagementFactory.getThreadMXBean();
            for (long seen = -1, since = 0; ; java.util.concurrent.locks.LockSupport.parkNanos(50_000_000)) {
                long used = threads.getThreadCpuTime(runner.threadId());
                synchronized (System.out) {
                    if (current < 0 || current != seen) {
                        seen = current;
                        since = used;
                    } else if (used - since > nanos) {
                        System.out.println("endless");
                        Runtime.getRuntime().halt(0);
                    }
                }
            }
        });
    }
}
