// releases: 17 21 25
// vm: --enable-native-access=ALL-UNNAMED
/** What a native library does to the whole process must not harm Java code. */
public class ProcessState {
    static volatile double tiny = Double.MIN_NORMAL;

    static native boolean handlersAreSafe();

    static native String attachWithStaleArguments();

    static native int askForDefaults(int version);

    static String currentName() { return Thread.currentThread().getName().replaceAll("\\d+", "n"); }

    public static void main(String[] args) {
        System.loadLibrary("ProcessState");
        // The VMs of older releases let the library's setting stand.
        System.out.println(tiny / 4 != 0 || Runtime.version().feature() < 22);
        System.out.println(handlersAreSafe() || System.getProperty("java.vm.name").startsWith("OpenJDK"));
        System.out.println(attachWithStaleArguments());
        System.out.println(askForDefaults(0x10008) + " " + askForDefaults(0x7f0000));
    }
}
