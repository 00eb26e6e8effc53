import static java.nio.charset.StandardCharsets.*;

import java.math.BigInteger;
import java.nio.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;

/** The library's loops that the VM replaces, reached through the public methods that use them. */
public class LibraryLoops {
    static final Random RANDOM = new Random(1);
    static final Map<String, Long> SUMS = new TreeMap<>();

    static void note(String what, long value) { SUMS.put(what, SUMS.getOrDefault(what, 0L) * 1_000_003 + value); }

    static void note(String what, byte[] bytes) {
        long sum = 0;
        for (byte b : bytes) sum = sum * 257 + b;
        note(what, sum);
    }

    static String word(String alphabet, int length) {
        char[] chars = new char[length];
        for (int i = 0; i < length; i++) chars[i] = alphabet.charAt(RANDOM.nextInt(RANDOM.nextInt(20) == 0 ? alphabet.length() : 2));
        return new String(chars);
    }

    static void strings(String alphabet, int length) {
        String text = word(alphabet, length), pattern = word(alphabet, RANDOM.nextInt(6));
        int from = RANDOM.nextInt(length + 4) - 2;
        String similar = text.substring(0, length / 2) + pattern;
        note("indexOf", text.indexOf(pattern) * 1000 + text.indexOf(pattern, from));
        note("indexOf in builder", new StringBuilder(text).indexOf(pattern, from));
        note("indexOf char", text.indexOf(alphabet.charAt(alphabet.length() - 1), from));
        note("compareTo", text.compareTo(similar));
        note("startsWith", text.startsWith(similar) ? 1 : 0);
        note("equals", text.equals(new String(text.toCharArray())) ? 1 : 0);
        note("hashCode", text.hashCode());
        note("inflate", new StringBuilder(text).append('\u20ac').toString().hashCode());
        for (var charset : List.of(UTF_8, ISO_8859_1, US_ASCII)) {
            note("encode", text.getBytes(charset));
            note("encode buffer", charset.encode(CharBuffer.wrap(text.toCharArray())).hashCode());
            note("decode", new String(text.getBytes(UTF_8), charset).hashCode());
        }
    }

    static void bytes(int length) throws Exception {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        ByteBuffer direct = ByteBuffer.allocateDirect(length).put(bytes).flip();
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(bytes, length / 3, length - length / 3);
            sum.update(length);
            sum.update(direct.duplicate());
            note(sum.getClass().getSimpleName(), sum.getValue());
        }
        for (String name : List.of("SHA-1", "SHA-224", "SHA-256")) note(name, MessageDigest.getInstance(name).digest(bytes));
        Arrays.fill(bytes, length / 2, length, (byte) -3);
        note("mismatch", direct.mismatch(ByteBuffer.wrap(bytes)));
        note("Arrays.hashCode", Arrays.hashCode(bytes));
    }

    static void numbers(int bits) {
        BigInteger a = new BigInteger(bits, RANDOM), b = new BigInteger(1 + RANDOM.nextInt(bits), RANDOM);
        note("multiply", a.multiply(b).toByteArray());
        note("square", a.pow(2).toByteArray());
        note("modPow", b.modPow(BigInteger.valueOf(65537), a.setBit(0)).toByteArray());
    }

    public static void main(String[] args) throws Exception {
        for (int length = 0; length < 100; length += 3) {
            for (String alphabet : List.of("abc", "ab\u00e9", "ab\u00e9\u6100", "\u6100\u0061\u6161")) strings(alphabet, length);
            bytes(length * 3);
            numbers(1 + length * 23);
        }
        SUMS.forEach((what, sum) -> System.out.println(what + " " + sum));
    }
}
