import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.util.concurrent.*;

/** Two classes extend each other, and each is begun by its own thread, which holds the loader's lock for that name. */
public class CircularLoading extends ClassLoader {
    static { registerAsParallelCapable(); }

    final CountDownLatch begun = new CountDownLatch(2);

    @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] file = ClassFile.of().build(ClassDesc.of(name), c -> c.withSuperclass(ClassDesc.of(name.equals("Hen") ? "Egg" : "Hen")));
        begun.countDown();
        try {
            begun.await();
        } catch (InterruptedException e) {
            throw new ClassNotFoundException(name, e);
        }
        return defineClass(name, file, 0, file.length);
    }

    public static void main(String[] args) throws Exception {
        var loader = new CircularLoading();
        try (var threads = Executors.newFixedThreadPool(2)) {
            for (var result : java.util.List.of(threads.submit(() -> loader.loadClass("Hen")), threads.submit(() -> loader.loadClass("Egg")))) {
                try {
                    System.out.println(result.get());
                } catch (ExecutionException e) {
                    System.out.println(e.getCause().getClass());
                }
            }
        }
    }
}
