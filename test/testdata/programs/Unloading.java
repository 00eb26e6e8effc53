// releases: 21 25
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup.ClassOption;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.lang.reflect.Proxy;
import java.util.concurrent.SynchronousQueue;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/** What keeps a class loaded, and what must not. */
public class Unloading {
    static class Loader extends ClassLoader {
        Loader(ClassLoader parent) { super(parent); }
        Class<?> define(String name) {
            byte[] bytes = bytesOf(name);
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static byte[] bytesOf(String name) {
        try (InputStream in = ClassLoader.getSystemResourceAsStream("Unloading$" + name + ".class")) {
            return in.readAllBytes();
        } catch (java.io.IOException e) {
            throw new AssertionError(e);
        }
    }

    public static class Plugin implements IntUnaryOperator {
        static final int[] STEP = {3};
        public static String label = "a literal";
        public int applyAsInt(int x) { return x + STEP[0]; }
        public static String describe() { return label + STEP[0]; }
        public static Supplier<String> lambda() { return () -> describe(); }
        public static Throwable fail() { return new Error(); }
        public static Object walk() { return StackWalker.getInstance().walk(frames -> frames.findFirst().get()); }
        public static void block(SynchronousQueue<Object> queue) throws InterruptedException {
            queue.take();
            queue.take();
            queue.put(describe());
        }
    }

    public static class User implements Supplier<Object> {
        public Object get() { return Plugin.describe(); }
    }

    public static class Stray implements IntUnaryOperator {
        static final int[] STEP = {4};
        public int applyAsInt(int x) { return x + STEP[0]; }
    }

    interface Holding { Object hold(Class<?> c) throws Throwable; }
    interface Using { Object use(Object held) throws Throwable; }

    static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    static final MethodType STRING = MethodType.methodType(String.class);
    static final MutableCallSite SITE = new MutableCallSite(STRING);
    static final MethodHandle CALL = SITE.dynamicInvoker();
    static Object held;

    static Class<?> plugin() { return new Loader(ClassLoader.getSystemClassLoader()).define("Plugin"); }
    static Class<?> hidden(ClassOption... options) throws Exception {
        return LOOKUP.defineHiddenClass(bytesOf("Stray"), true, options).lookupClass();
    }
    static IntUnaryOperator make(Class<?> c) throws Exception { return (IntUnaryOperator) c.getConstructor().newInstance(); }

    static int step(IntUnaryOperator op, int x) { return op.applyAsInt(x); }
    static int heat(IntUnaryOperator op) {
        int x = 0;
        for (int i = 0; i < 30_000; i++) x = step(op, x);
        return x;
    }
    static String callSite() throws Throwable { return (String) CALL.invokeExact(); }

    static WeakReference<Class<?>> hold(Class<?> c, Holding holding) throws Throwable {
        held = holding.hold(c);
        return new WeakReference<>(c);
    }

    static boolean goes(WeakReference<?> reference) throws InterruptedException {
        for (int i = 0; i < 100 && !reference.refersTo(null); i++) {
            System.gc();
            Thread.sleep(i);
        }
        return reference.refersTo(null);
    }

    static void check(String holder, WeakReference<Class<?>> c, Using using) throws Throwable {
        System.gc();
        make(plugin()); // takes over whatever was freed by mistake
        String whileHeld = (c.refersTo(null) ? "lost, " : "kept, ") + using.use(held);
        held = null;
        System.out.println(holder + ": " + whileHeld + (goes(c) ? ", then unloaded" : ", and stays"));
    }

    public static void main(String[] args) throws Throwable {
        check("instance", hold(plugin(), Unloading::make), o -> heat((IntUnaryOperator) o));
        check("mirror", hold(plugin(), c -> c), o -> ((Class<?>) o).getMethod("describe").invoke(null));
        check("loader", hold(plugin(), Class::getClassLoader), o -> heat(make(((ClassLoader) o).loadClass("Unloading$Plugin"))));
        check("array", hold(plugin(), c -> Array.newInstance(c, 0, 0)), o -> o.getClass().getName());
        check("backtrace", hold(plugin(), c -> c.getMethod("fail").invoke(null)), o -> ((Throwable) o).getStackTrace()[0].getMethodName());
        check("walked frame", hold(plugin(), c -> c.getMethod("walk").invoke(null)), o -> ((StackWalker.StackFrame) o).getMethodName());
        check("handle", hold(plugin(), c -> LOOKUP.findStatic(c, "describe", STRING)), o -> (String) ((MethodHandle) o).invokeExact());
        check("variable handle", hold(plugin(), c -> LOOKUP.findStaticVarHandle(c, "label", String.class)), o -> (String) ((VarHandle) o).get());
        check("lambda", hold(plugin(), c -> c.getMethod("lambda").invoke(null)), o -> ((Supplier<?>) o).get());
        check("proxy", hold(plugin(), c -> Proxy.newProxyInstance(c.getClassLoader(), new Class<?>[] {Supplier.class}, (p, m, a) -> "called")),
            o -> ((Supplier<?>) o).get());
        check("hidden instance", hold(hidden(), Unloading::make), o -> heat((IntUnaryOperator) o));
        check("hidden array class", hold(hidden(), Class::arrayType), o -> heat(make(((Class<?>) o).componentType())));

        checkFrame("running frame", Thread.ofPlatform());
        checkFrame("virtual thread", Thread.ofVirtual());

        check("initiating loader", hold(plugin(), c -> {
            ClassLoader[] lender = {c.getClassLoader()};
            var user = (Supplier<?>) new Loader(null) {
                protected Class<?> findClass(String name) throws ClassNotFoundException { return lender[0].loadClass(name); }
            }.define("User").getConstructor().newInstance();
            user.get();
            lender[0] = null;
            return user;
        }), o -> ((Supplier<?>) o).get());

        check("call site", hold(plugin(), c -> {
            SITE.setTarget(LOOKUP.findStatic(c, "describe", STRING));
            return null;
        }), o -> {
            for (int i = 0; i < 20_000; i++) callSite();
            String result = callSite();
            SITE.setTarget(MethodHandles.constant(String.class, ""));
            return result;
        });

        // The base and offset of a static field are enough to use it.
        var theUnsafe = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
        theUnsafe.setAccessible(true);
        var unsafe = (sun.misc.Unsafe) theUnsafe.get(null);
        long[] offset = new long[1];
        hold(plugin(), c -> {
            make(c);
            offset[0] = unsafe.staticFieldOffset(c.getField("label"));
            return unsafe.staticFieldBase(c.getField("label"));
        });
        System.gc();
        System.out.println("static field: " + unsafe.getObject(held, offset[0]));

        var strong = new WeakReference<>(hidden(ClassOption.STRONG));
        System.gc();
        System.out.println("strong hidden class: " + heat(make(strong.get())));
    }

    @SuppressWarnings("unchecked")
    static void checkFrame(String holder, Thread.Builder builder) throws Throwable {
        check(holder, hold(plugin(), c -> {
            var queue = new SynchronousQueue<Object>();
            MethodHandle[] once = {LOOKUP.findStatic(c, "block", MethodType.methodType(void.class, SynchronousQueue.class))};
            builder.start(() -> {
                try {
                    take(once).invokeExact(queue);
                } catch (Throwable e) {
                    e.printStackTrace();
                }
            });
            queue.put("started");
            return queue;
        }), o -> {
            ((SynchronousQueue<Object>) o).put("go on");
            return ((SynchronousQueue<Object>) o).take();
        });
    }

    static MethodHandle take(MethodHandle[] once) {
        MethodHandle handle = once[0];
        once[0] = null;
        return handle;
    }
}
