// releases: 17 21 25
import java.io.*;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;

/** Parts of the class library that lean on the JDK's native libraries or on intrinsics. */
public class Library {
    public static void main(String[] args) throws Exception {
        String text = "plain, caf\u00e9, \u4e16\u754c, \ud83d\ude00;".repeat(50);
        System.out.println(text.hashCode() + " " + text.indexOf("\u754c", 30) + " " + text.toUpperCase(Locale.ROOT).compareTo(text)
            + " " + (new String("plain").intern() == "plain") + String.format(Locale.ROOT, " %08.3f", Math.PI));

        Path file = Files.writeString(Path.of("text"), text);
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
            CRC32 crc = new CRC32();
            System.out.println(mapped.getLong(3));
            crc.update(mapped);
            System.out.println(crc.getValue());
        }
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(new GZIPOutputStream(packed))) {
            out.writeObject(new TreeMap<>(Map.of("b", List.of(1, 2), "a", 0.5)));
        }
        System.out.println(new ObjectInputStream(new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray()))).readObject());
        System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(Files.readAllBytes(file))));
        System.out.println(BigInteger.valueOf(3).pow(500).modPow(BigInteger.valueOf(65537), BigInteger.TWO.pow(127).subtract(BigInteger.ONE)));

        Process child = new ProcessBuilder("sh", "-c", "echo child; exit 3").start();
        System.out.println(child.inputReader().readLine() + " " + child.waitFor());
    }
}
