import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;

/** A record's toString asks for its simple name, which fails if the class that it is a member of has gone. */
public class OrphanRecord {
    public record Point(int x) {}

    public static void main(String[] args) throws Exception {
        byte[] bytes = OrphanRecord.class.getResourceAsStream("OrphanRecord$Point.class").readAllBytes();
        String renamed = new String(bytes, StandardCharsets.ISO_8859_1).replace("OrphanRecord", "MissingOuter");
        Class<?> orphan = MethodHandles.lookup().defineClass(renamed.getBytes(StandardCharsets.ISO_8859_1));
        System.out.println(new Point(1));
        try {
            System.out.println(orphan.getConstructor(int.class).newInstance(2));
        } catch (NoClassDefFoundError e) {
            System.out.println(e);
        }
    }
}
