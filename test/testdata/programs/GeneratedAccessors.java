// releases: 17 21 25
// vm: -Djdk.reflect.useDirectMethodHandle=false -XX:SoftRefLRUPolicyMSPerMB=0
import java.io.*;
import java.lang.invoke.*;
import java.lang.ref.*;
import java.lang.reflect.*;
import java.math.BigInteger;
import java.net.*;
import java.util.*;

/** Reflection past the point where older releases generate accessors, and the queries on classes that they leave to the VM. */
public class GeneratedAccessors {
    static class Base {
        final String made;

        Base() { made = "by Base"; }
    }

    private static class Secret extends Base implements Serializable {
        private long count;

        private Secret(long count) { this.count = count; }

        private long add(int amount) { return count += amount; }
    }

    protected interface Shape {}

    static class Signing extends ClassLoader {
        void sign(Class<?> c, Object... signers) { setSigners(c, signers); }
    }

    public static class Plugin {
        public static int calls;

        public static void call() { calls++; }
    }

    static VarHandle counter;

    static Reference<?> reflectOnPlugin() throws Exception {
        URL classes = Plugin.class.getProtectionDomain().getCodeSource().getLocation();
        Class<?> plugin = new URLClassLoader(new URL[] {classes}, null).loadClass(Plugin.class.getName());
        for (int i = 0; i < 20; i++) plugin.getMethod("call").invoke(null);
        Field calls = plugin.getField("calls");
        System.out.println(calls.get(null) + " calls");
        counter = MethodHandles.lookup().unreflectVarHandle(calls).withInvokeExactBehavior();
        return new WeakReference<>(plugin);
    }

    public static void main(String[] args) throws Exception {
        Constructor<Secret> make = Secret.class.getDeclaredConstructor(long.class);
        Method add = Secret.class.getDeclaredMethod("add", int.class), lookup = MethodHandles.class.getMethod("lookup");
        long total = 0;
        Set<Object> callers = new HashSet<>();
        for (int i = 0; i < 5000; i++) {
            total += (long) add.invoke(make.newInstance(i), (short) 2);
            callers.add(((MethodHandles.Lookup) lookup.invoke(null)).lookupClass());
        }
        System.out.println(total + " " + callers);
        try {
            add.invoke(make.newInstance(1), "two");
        } catch (IllegalArgumentException e) {
            System.out.println("refused");
        }

        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new Secret(41));
        Secret read = (Secret) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
        System.out.println(read.made + " " + read.add(1));

        Class<?>[] classes = {int.class, void.class, int[].class, Secret.class, Secret[].class, Shape.class, Shape[][].class, String.class};
        Set<String> facts = new LinkedHashSet<>();
        for (int i = 0; i < 16_000; i++) {
            Class<?> c = classes[i % classes.length];
            facts.add(c.getSimpleName() + (c.isArray() ? " array" : "") + (c.isPrimitive() ? " primitive" : "") + (c.isInterface() ? " interface " : " ") + c.getModifiers());
        }
        System.out.println(facts);

        new Signing().sign(Secret.class, "first", "second");
        System.gc();
        Secret.class.getSigners()[0] = "changed";
        System.out.println(Arrays.toString(Secret.class.getSigners()) + " " + Arrays.toString(Base.class.getSigners()));

        Reference<?> plugin = reflectOnPlugin();
        System.gc();
        System.out.println("kept by a handle: " + !plugin.refersTo(null) + " " + (int) counter.get() + " " + counter.describeConstable().get().constantName());
        counter = null;
        System.gc();
        System.gc();
        System.out.println("unloaded: " + plugin.refersTo(null));

        BigInteger product = BigInteger.ONE;
        for (int i = 0; i < 3000; i++) product = product.multiply(BigInteger.valueOf(Long.MAX_VALUE - i)).mod(BigInteger.TEN.pow(60 + i % 7));
        System.out.println(product.add(BigInteger.valueOf(Long.MAX_VALUE).pow(3).multiply(BigInteger.valueOf(Long.MIN_VALUE + 1))));
    }
}
