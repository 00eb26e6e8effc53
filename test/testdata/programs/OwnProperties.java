// releases: 17 21 25
// vm: -Djava.vm.name=given -Djava.vm.vendor=given -Djava.vm.version=given -Djava.vm.specification.version=given -Djdk.debug=given -XX:MaxMetaspaceSize=64m -Xms32m
import java.lang.management.*;
import java.util.List;

/** The VM says what it is, whatever the command line says, and how it has sized its memory. */
public class OwnProperties {
    public static void main(String[] args) {
        for (String key : List.of("java.vm.name", "java.vm.vendor", "java.vm.version", "java.vm.specification.version", "jdk.debug")) {
            System.out.println(key + " changed: " + System.getProperty(key).equals("given"));
        }
        System.out.println("first heap: " + ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getInit());
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("Metaspace")) System.out.println("limit: " + pool.getUsage().getMax());
        }
    }
}
