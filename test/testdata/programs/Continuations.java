// releases: 21 25
// vm: --add-opens java.base/jdk.internal.vm=ALL-UNNAMED
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.net.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;
import java.util.stream.*;

/** The JDK's internal continuations, and what the frames of an unmounted one keep alive. */
public class Continuations {
    static final Class<?> SCOPE = load("ContinuationScope"), CONTINUATION = load("Continuation");

    static Class<?> load(String name) {
        try { return Class.forName("jdk.internal.vm." + name); } catch (ClassNotFoundException e) { throw new AssertionError(e); }
    }

    static Object call(Object receiver, String name, Object... args) {
        try {
            return CONTINUATION.getMethod(name, Stream.of(args).map(Object::getClass).toArray(Class[]::new)).invoke(receiver, args);
        } catch (InvocationTargetException e) {
            throw (RuntimeException) e.getCause();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static Object scope(String name) throws Exception { return SCOPE.getConstructor(String.class).newInstance(name); }

    static Object continuation(Object scope, Runnable body) throws Exception {
        return CONTINUATION.getConstructor(SCOPE, Runnable.class).newInstance(scope, body);
    }

    static void tryYield(Object scope) {
        try {
            System.out.print("pinned " + call(null, "isPinned", scope) + ": ");
            call(null, "yield", scope);
        } catch (IllegalStateException e) {
            System.out.println(e.getMessage());
        }
    }

    static Object outerScope;

    static class Initialiser {
        static { tryYield(outerScope); }
        static void touch() {}
    }

    static void innerBody() {
        call(null, "yield", outerScope);
        call(null, "pin");
        tryYield(outerScope);
        call(null, "unpin");
        Initialiser.touch();
        throw new ArithmeticException("from the inner one");
    }

    static void nested() throws Exception {
        outerScope = scope("outer");
        Object inner = continuation(scope("inner"), Continuations::innerBody);
        Object outer = continuation(outerScope, new Runnable() {
            public void run() { call(inner, "run"); }
        });
        call(outer, "run");
        System.out.println(Stream.of((StackTraceElement[]) call(outer, "getStackTrace"))
            .filter(e -> e.getClassName().startsWith("Continuations")).map(StackTraceElement::getMethodName).toList());
        System.gc();
        Thread.ofPlatform().start(() -> {
            try { call(outer, "run"); } catch (ArithmeticException e) { System.out.println(e.getMessage()); }
        }).join();
        System.out.println(call(inner, "isDone") + " " + call(outer, "isDone"));
    }

    static void abandoned() throws Exception {
        Object scope = scope("abandoned");
        List<WeakReference<Object>> watched = new ArrayList<>();
        Object suspended = continuation(scope, () -> {
            Object local = new Object();
            watched.add(new WeakReference<>(local));
            call(null, "yield", scope);
            Reference.reachabilityFence(local);
        });
        call(suspended, "run");
        System.gc();
        System.out.println("collected " + watched.getFirst().refersTo(null));
        Reference.reachabilityFence(suspended);
        suspended = null;
        System.gc();
        System.out.println("collected " + watched.getFirst().refersTo(null));
    }

    /** Loaded by a loader of its own. */
    public static class Guest {
        public static long run() {
            long total = 0;
            for (int i = 0; i < 30_000; i++) {
                if (i == 29_000) LockSupport.park();
                total += i;
            }
            return total;
        }
    }

    static volatile WeakReference<Class<?>> guest;

    static long visit() throws Exception {
        URL classes = Continuations.class.getProtectionDomain().getCodeSource().getLocation();
        Method run = new URLClassLoader(new URL[] {classes}, null).loadClass("Continuations$Guest").getMethod("run");
        guest = new WeakReference<>(run.getDeclaringClass());
        return (Long) run.invoke(null);
    }

    static void unloading() throws Exception {
        FutureTask<Long> task = new FutureTask<>(Continuations::visit);
        Thread thread = Thread.ofVirtual().start(task);
        while (guest == null || thread.getState() != Thread.State.WAITING) Thread.sleep(1);
        System.gc();
        System.gc();
        System.out.println("unloaded " + guest.refersTo(null));
        LockSupport.unpark(thread);
        thread.join();
        for (int i = 0; i < 3; i++) System.gc();
        System.out.println(task.get() + " unloaded " + guest.refersTo(null));
    }

    public static void main(String[] args) throws Exception {
        nested();
        abandoned();
        unloading();
    }
}
