import static java.nio.charset.StandardCharsets.*;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/**
 * How long a thread that is busy with one long operation takes to stop, in its own processor time.
 * The arguments select operations by name.
 */
public class Safepoints {
    static final int LENGTH = 64 << 20;
    static volatile Object sink;

    static Map<String, Callable<Object>> operations() {
        byte[] bytes = new byte[LENGTH], others = new byte[2 * LENGTH];
        int[] ints = new int[LENGTH / 4];
        Object[] references = new Object[LENGTH / 4];
        String[] strings = new String[LENGTH / 4];
        ByteBuffer direct = ByteBuffer.allocateDirect(LENGTH);
        String text = "a".repeat(LENGTH), twin = "a".repeat(LENGTH);
        BigInteger huge = BigInteger.ONE.shiftLeft(1 << 26).subtract(BigInteger.ONE), small = BigInteger.TEN.pow(700);
        Map<String, Callable<Object>> all = new LinkedHashMap<>();
        all.put("counted", () -> { long x = 1; for (int i = 0; i < 100_000_000; i++) x = x * 31 + i; return x; });
        all.put("uncounted", () -> { int x = 1; while ((x = x * 69069 + 1) >>> 5 != 0); return x; });
        all.put("vectorised", () -> { for (int i = 0; i < ints.length; i++) ints[i] += 3; return null; });
        all.put("clearing", () -> { for (int i = 0; i < ints.length; i++) ints[i] = 0; return null; });
        all.put("arraycopy", () -> { System.arraycopy(bytes, 0, others, 1, LENGTH); return null; });
        all.put("checked", () -> { System.arraycopy(references, 0, strings, 0, strings.length); return null; });
        all.put("fill", () -> { Arrays.fill(references, "a"); return null; });
        all.put("short-loop", () -> { for (int i = 0; i < 900; i++) Arrays.fill(bytes, 0, 1 << 20, (byte) 0); return null; });
        all.put("clone", bytes::clone);
        all.put("zeroing", () -> new byte[LENGTH]);
        all.put("unsafe", () -> direct.put(0, bytes));
        all.put("swap", () -> direct.asIntBuffer().put(0, ints));
        all.put("hash", () -> Arrays.hashCode(bytes));
        all.put("equals", () -> text.equals(twin) && text.compareTo(twin) == 0 && Arrays.mismatch(bytes, others) > 0);
        all.put("search", () -> text.indexOf('b') + text.indexOf("ab"));
        all.put("near-misses", () -> text.indexOf("a".repeat(40) + "b" + "a".repeat(40), LENGTH - (4 << 20)));
        all.put("encode", () -> text.getBytes(UTF_8));
        all.put("crc", () -> { for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) sum.update(bytes); return null; });
        all.put("base64", () -> Base64.getEncoder().encode(bytes, others));
        all.put("sha", () -> MessageDigest.getInstance("SHA-256").digest(bytes));
        all.put("gcm", () -> {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[16], "AES"), new GCMParameterSpec(128, new byte[12]));
            return cipher.doFinal(bytes, 0, LENGTH, others);
        });
        all.put("sort", () -> { int[] mixed = new Random(1).ints(1 << 22).toArray(); Arrays.sort(mixed); return null; });
        all.put("product", () -> huge.multiply(small));
        all.put("deflate", () -> { Deflater d = new Deflater(); d.setInput(bytes); d.finish(); return d.deflate(others); });
        return all;
    }

    static void measure(String name, Callable<Object> operation) throws Exception {
        Thread busy = Thread.ofPlatform().start(() -> {
            try {
                while (!Thread.interrupted()) sink = operation.call();
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        var clock = java.lang.management.ManagementFactory.getThreadMXBean();
        long[] micros = new long[100];
        Thread.sleep(100);
        for (int i = 0; i < micros.length; i++) {
            Thread.sleep(2);
            long before = clock.getThreadCpuTime(busy.threadId());
            busy.getStackTrace();
            micros[i] = (clock.getThreadCpuTime(busy.threadId()) - before) / 1000;
        }
        busy.interrupt();
        busy.join();
        Arrays.sort(micros);
        System.out.printf("%-12s median %6d us, 95th percentile %6d us, longest %6d us%n", name, micros[50], micros[95], micros[99]);
    }

    public static void main(String[] args) throws Exception {
        for (var operation : operations().entrySet()) {
            if (args.length == 0 || List.of(args).contains(operation.getKey())) measure(operation.getKey(), operation.getValue());
        }
    }
}
