// releases: 17 21
// vm: -Djava.security.manager=allow
import java.net.URL;
import java.net.URLClassLoader;
import java.security.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.function.Function;
import javax.security.auth.Subject;

/** A Security Manager sees the domains on the stack, in compiled frames too, and is asked about restricted packages. */
@SuppressWarnings("removal")
public class Permissions {
    static final Permission SECRET = new RuntimePermission("secret");

    public static class Trusted {
        public static boolean check() {
            try {
                AccessController.checkPermission(SECRET);
                return true;
            } catch (AccessControlException e) {
                return false;
            }
        }

        public static boolean privileged() { return AccessController.doPrivileged((PrivilegedAction<Boolean>) Trusted::check); }

        public static boolean limitedTo(ProtectionDomain domain) {
            return AccessController.doPrivileged((PrivilegedAction<Boolean>) Trusted::check, new AccessControlContext(new ProtectionDomain[] {domain}));
        }
    }

    /** This one is loaded again, in a domain without permissions. */
    public static class Guest implements Function<Callable<?>, Object> {
        public Object apply(Callable<?> task) {
            try {
                return task == null ? sun.misc.Signal.class.getName() : task.call();
            } catch (Exception e) {
                return e.getMessage();
            }
        }
    }

    static class Manager extends SecurityManager {
        List<Class<?>> callers() { return List.of(getClassContext()); }

        @Override public void checkExit(int status) { throw new SecurityException("no exit " + status); }
    }

    static boolean inNewThread() throws InterruptedException {
        boolean[] allowed = new boolean[1];
        Thread thread = new Thread(() -> allowed[0] = Trusted.check());
        thread.start();
        thread.join();
        return allowed[0];
    }

    @SuppressWarnings("unchecked")
    public static void main(String[] args) throws Exception {
        ProtectionDomain own = Permissions.class.getProtectionDomain();
        URLClassLoader loader = new URLClassLoader(new URL[] {own.getCodeSource().getLocation()}, null);
        var guest = (Function<Callable<?>, Object>) loader.loadClass("Permissions$Guest").getConstructor().newInstance();
        ProtectionDomain foreign = guest.getClass().getProtectionDomain();
        System.out.println((Trusted[].class.getProtectionDomain().getCodeSource() == null) + " " + own.equals(Trusted.class.getProtectionDomain()));

        Subject subject = new Subject();
        System.out.println(Subject.doAs(subject, (PrivilegedAction<Boolean>) () -> Subject.getSubject(AccessController.getContext()) == subject));

        Policy.setPolicy(new Policy() {
            @Override public boolean implies(ProtectionDomain domain, Permission permission) { return domain != foreign; }
        });
        Manager manager = new Manager();
        System.setSecurityManager(manager);
        System.out.println(manager.callers() + " " + Manager.class.getDeclaredMethod("callers").invoke(manager));
        Map<Object, Integer> outcomes = new HashMap<>();
        for (int i = 0; i < 6000; i++) {
            outcomes.merge(List.of(Trusted.check(), guest.apply(Trusted::privileged), Trusted.limitedTo(own), i % 50 == 0 && Trusted.limitedTo(foreign)), 1, Integer::sum);
        }
        System.out.println(outcomes + " " + guest.apply(Trusted::check));
        System.out.println(inNewThread() + " " + guest.apply(Permissions::inNewThread));
        System.out.println(guest.apply(null));
        System.out.println(guest.apply(() -> System.getProperty("user.home")));
        System.out.println(guest.apply(() -> new Object() {}.getClass().getName()));
        System.out.println(guest.apply(() -> { System.exit(3); return null; }));
        System.setSecurityManager(null);
    }
}
