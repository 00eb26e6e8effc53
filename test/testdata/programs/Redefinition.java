// releases: 17 21 25
// vm: -Djdk.attach.allowAttachSelf -XX:+EnableDynamicAgentLoading
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.tools.attach.VirtualMachine;
import java.lang.instrument.*;
import java.lang.invoke.*;
import java.nio.file.*;
import java.security.ProtectionDomain;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntSupplier;
import java.util.jar.*;

/** Attaches an agent to itself, and changes classes under running code. Shape2 and the like are new texts for Shape1. */
public class Redefinition {
    static final int HOT = 60_000;
    static Instrumentation agent;
    static volatile Object sink;

    public static void agentmain(String options, Instrumentation instrumentation) { agent = instrumentation; }

    public static void main(String[] args) throws Throwable {
        for (int i = 0; i < 300; i++) acrossCall(new Shape1(), 200, -1);
        attach();
        System.out.println("in a running frame: " + acrossCall(new Shape1(), HOT, HOT - 10));
        everyRoute();
        define("Shape1");
        otherThreads();
        define("Shape1");
        System.out.println("an old frame: " + Shape1.around(() -> define("Shape2")) + ", then " + Shape1.around(() -> {}));
        retransformation();
        refusals();
    }

    static void attach() throws Exception {
        Path jar = Files.createTempFile("agent", ".jar");
        String text = "Manifest-Version: 1.0\nAgent-Class: Redefinition\nCan-Redefine-Classes: true\nCan-Retransform-Classes: true\n";
        new JarOutputStream(Files.newOutputStream(jar), new Manifest(new java.io.ByteArrayInputStream(text.getBytes()))).close();
        VirtualMachine self = VirtualMachine.attach(Long.toString(ProcessHandle.current().pid()));
        self.loadAgent(jar.toString());
        self.detach();
        Files.delete(jar);
    }

    static byte[] replace(byte[] file, String from, String to) { return new String(file, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1); }

    static byte[] read(String name) throws Exception {
        try (var in = Redefinition.class.getResourceAsStream(name + ".class")) { return in.readAllBytes(); }
    }

    static int define(String text) {
        try {
            agent.redefineClasses(new ClassDefinition(Shape1.class, replace(read(text), text, "Shape1")));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        return 0;
    }

    static int changeIf(boolean now) { return now ? define("Shape2") : 0; }

    /** Has operands, a lock and a handler while the class changes. */
    static synchronized long acrossCall(Shape1 shape, int trips, int changeAt) {
        long sum = 0;
        for (int i = 0; i < trips; i++) {
            try {
                sum = sum + Objects.requireNonNull(shape, i < 0 ? "" : null).plus(1L << 33, changeIf(i == changeAt)) + shape.getAsInt();
                if (i == trips - 5) throw new ArithmeticException();
            } catch (ArithmeticException e) {
                sum += 1000L * Shape1.version();
            }
        }
        return sum;
    }

    static void everyRoute() throws Throwable {
        Shape1 shape = new Shape1();
        MethodHandle handle = MethodHandles.lookup().findVirtual(Shape1.class, "getAsInt", MethodType.methodType(int.class));
        IntSupplier viaInterface = shape, viaLambda = Shape1::version;
        long sum = 0;
        for (int i = 0; i < HOT; i++) sum += (int) handle.invokeExact(shape) + viaInterface.getAsInt() + viaLambda.getAsInt() + shape.describe(i).length();
        System.out.println("every route: " + sum + " " + Shape1.class.getMethod("getAsInt").invoke(shape) + " " + shape.describe(0));
    }

    static void otherThreads() throws Exception {
        Object gate = new Object();
        CountDownLatch hot = new CountDownLatch(3);
        int[] seen = new int[3];
        List<Thread> threads = List.of(
            new Thread(() -> { for (int i = 0; (seen[0] = Shape1.version()) == 1 || sink == gate; i++) if (i == HOT) hot.countDown(); }),
            new Thread(() -> { for (int i = 0; (seen[1] = Shape1.version()) == 1; i++) { sink = new int[i & 63]; if (i == 5000) hot.countDown(); } }),
            new Thread(() -> {
                for (int i = 0; i <= HOT; i++) {
                    if (i == HOT) hot.countDown();
                    synchronized (i == HOT ? gate : seen) { seen[2] = Shape1.version(); }
                }
            }));
        synchronized (gate) {
            threads.forEach(Thread::start);
            hot.await();
            while (threads.get(2).getState() != Thread.State.BLOCKED) Thread.sleep(1);
            define("Shape2");
        }
        for (Thread t : threads) t.join();
        System.out.println("other threads: " + Arrays.toString(seen));
    }

    record Renamer(String from, String to) implements ClassFileTransformer {
        @Override
        public byte[] transform(ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain, byte[] file) {
            return "Late".equals(name) || "java/util/OptionalInt".equals(name) ? replace(file, from, to) : null;
        }
    }

    static void retransformation() throws Exception {
        ClassFileTransformer kept = new Renamer("aaa", "AAA"), undone = new Renamer("bbb", "BBB"), library = new Renamer(".empty", ".EMPTY");
        agent.addTransformer(undone, true);
        agent.addTransformer(kept);
        System.out.println("at loading: " + Late.text() + " " + OptionalInt.empty());
        agent.removeTransformer(kept);
        agent.removeTransformer(undone);
        agent.addTransformer(library, true);
        agent.retransformClasses(Late.class, OptionalInt.class);
        System.out.println("retransformed: " + Late.text() + " " + OptionalInt.empty());
    }

    static void refusals() throws Exception {
        List<ClassDefinition> bad = new ArrayList<>();
        for (String text : List.of("Plain2", "Plain3", "Plain4", "Plain5", "Plain6")) bad.add(new ClassDefinition(Plain1.class, replace(read(text), text, "Plain1")));
        bad.add(new ClassDefinition(Plain1.class, read("Plain2")));
        bad.add(new ClassDefinition(Plain1.class, new byte[20]));
        bad.add(new ClassDefinition(Plain1.class, replace(read("Plain1"), "\u0011\u0012\u0034\u00ac", "\u0011\u0012\u0034\u00b0")));
        bad.add(new ClassDefinition(Listing.class, replace(read("Listing"), "<Ljava/lang/String;>", "<Ljava/lang/Object;>")));
        bad.add(new ClassDefinition(int[].class, read("Plain1")));
        for (ClassDefinition definition : bad) {
            try {
                agent.redefineClasses(new ClassDefinition(Shape1.class, read("Shape1")), definition);
            } catch (UnsupportedOperationException e) {
                System.out.println(e.getMessage());
            } catch (LinkageError | UnmodifiableClassException e) {
                System.out.println(e.getClass());
            }
        }
        Runnable hidden = () -> {};
        System.out.println("all or none: " + Shape1.version() + " " + agent.isModifiableClass(hidden.getClass()));
    }
}

final class Shape1 implements IntSupplier {
    private int small = 1, large = 50;
    static int version() { return 1; }
    public int getAsInt() { return small; }
    long plus(long a, int b) { return a + b; }
    synchronized String describe(int n) { IntSupplier s = () -> small + n; return "first"; }
    static String around(Runnable r) { r.run(); return "old"; }
}

final class Shape2 implements IntSupplier {
    private int small = 1, large = 50;
    static String around(Runnable r) { r.run(); return "new"; }
    static int version() { return 2; }
    public int getAsInt() { return large; }
    long plus(long a, int b) { return b - a; }
    synchronized String describe(int n) {
        IntSupplier s = () -> large / (n % 4096);
        try {
            return "second " + s.getAsInt() + Thread.holdsLock(this);
        } catch (ArithmeticException e) {
            StackTraceElement[] trace = new Throwable().getStackTrace();
            return trace[0] + " " + MethodHandles.lookup().lookupClass() + " " + 1.5e300;
        }
    }
}

class Late { static String text() { return "aaa bbb"; } }
class Plain1 { int a; int f() { return 0x1234; } }
class Plain2 { int a, b; int f() { return 0; } }
class Plain3 { int a; int f() { return 0; } void g() {} }
class Plain4 { int a; }
class Plain5 { int a; public int f() { return 0; } }
class Plain6 implements Cloneable { int a; int f() { return 0; } }

record Listing(List<String> items) {}
