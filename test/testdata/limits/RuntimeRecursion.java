/** Recursion that passes through the runtime at each level, on a stack that would hold a million levels. */
public class RuntimeRecursion extends ClassLoader {
    @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return Class.forName(name, false, this);
    }

    public static void main(String[] args) throws Exception {
        try {
            new RuntimeRecursion().loadClass("Missing");
        } catch (StackOverflowError e) {
            System.out.println(e.getClass().getName());
        }
    }
}
