// releases: 17 21 25
import static java.nio.charset.StandardCharsets.*;

import java.math.BigInteger;
import java.nio.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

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
        for (String name : List.of("SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "MD5")) note(name, MessageDigest.getInstance(name).digest(bytes));
        note("Base64 for URLs", Base64.getUrlDecoder().decode(Base64.getUrlEncoder().encode(bytes)));
        note("Base64 for mail", Base64.getMimeEncoder().encode(bytes));
        note("Base64 for mail", Base64.getMimeDecoder().decode(Base64.getMimeEncoder().encode(bytes)));
        Arrays.fill(bytes, length / 2, length, (byte) -3);
        note("mismatch", direct.mismatch(ByteBuffer.wrap(bytes)));
        note("Arrays.hashCode", Arrays.hashCode(bytes));
    }

    static void cipher(int length) throws Exception {
        byte[] key = new byte[16 + 8 * RANDOM.nextInt(3)], plain = new byte[length];
        RANDOM.nextBytes(key);
        RANDOM.nextBytes(plain);
        for (String mode : List.of("AES/GCM/NoPadding", "AES/CBC/PKCS5Padding", "AES/CTR/NoPadding", "RC2/CTR/NoPadding", "RC2/CBC/PKCS5Padding")) {
            var secretKey = new SecretKeySpec(key, mode.substring(0, 3));
            var start = mode.contains("GCM") ? new GCMParameterSpec(128, key, 0, 12) : new IvParameterSpec(key, 0, mode.startsWith("AES") ? 16 : 8);
            Cipher cipher = Cipher.getInstance(mode);
            cipher.init(Cipher.ENCRYPT_MODE, secretKey, start);
            byte[] secret = cipher.doFinal(plain);
            cipher.init(Cipher.DECRYPT_MODE, secretKey, start);
            note(mode, secret);
            note(mode, cipher.doFinal(secret));
        }
    }

    static void chaCha(int length) throws Exception {
        byte[] key = new byte[32], plain = new byte[length];
        RANDOM.nextBytes(key);
        RANDOM.nextBytes(plain);
        if (length % 3 == 0) Arrays.fill(plain, (byte) -1);
        Cipher cipher = Cipher.getInstance("ChaCha20-Poly1305");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "ChaCha20"), new IvParameterSpec(key, 0, 12));
        cipher.updateAAD(plain, 0, length / 3);
        cipher.updateAAD(plain);
        note("ChaCha20-Poly1305", cipher.doFinal(plain));
        cipher = Cipher.getInstance("ChaCha20");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "ChaCha20"), new ChaCha20ParameterSpec(new byte[12], length % 2 - 3));
        note("ChaCha20", cipher.doFinal(plain));
    }

    static void sorting(int length, int spread) {
        int[] ints = RANDOM.ints(length).map(n -> n % spread).toArray();
        long[] longs = Arrays.stream(ints).mapToLong(n -> n * 0x1_0000_0001L ^ 1L << 31).toArray();
        double[] doubles = Arrays.stream(ints).mapToDouble(n -> n % 11 == 3 ? Double.NaN : n % 11 == 4 ? -0.0 : n / 3.0).toArray();
        float[] floats = new float[length];
        for (int i = 0; i < length; i++) floats[i] = (float) doubles[i];
        Arrays.sort(ints, length / 9, length - length / 7);
        Arrays.sort(longs);
        Arrays.sort(floats);
        Arrays.sort(doubles, length / 5, length);
        note("sort", Arrays.deepHashCode(new Object[] {ints, longs, floats, doubles}));
    }

    /** Math may differ from StrictMath in the last bit, but not in a special case. */
    static void elementary() {
        double[] values = {0, -0.0, 1, -1, 2, -3, 0.5, 1e300, Double.MIN_VALUE, Double.NaN, 1 / 0.0, -1 / 0.0};
        for (double x : values) {
            near(Math.sin(x), StrictMath.sin(x));
            near(Math.cos(x), StrictMath.cos(x));
            near(Math.tan(x), StrictMath.tan(x));
            near(Math.exp(x), StrictMath.exp(x));
            near(Math.log(x), StrictMath.log(x));
            for (double y : values) near(Math.pow(x, y), StrictMath.pow(x, y));
        }
        // Each is very close to a multiple of pi, by continued fractions.
        for (double x : new double[] {0x1.065c829d6873p40, -0x1.99caa5236feeap77, 0x1.e3ca9b6c655cbp409}) {
            near(Math.sin(x), StrictMath.sin(x));
            near(Math.cos(x / 2), StrictMath.cos(x / 2));
            near(Math.tan(x), StrictMath.tan(x));
        }
    }

    static void near(double got, double strict) {
        boolean inexact = Double.isFinite(strict) && strict != 0;
        if (Double.compare(got, strict) != 0 && !(inexact && Math.abs(got - strict) <= Math.ulp(strict)))
            System.out.println(got + " is not " + strict);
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
            if (length % 4 == 0) cipher(length * 3);
            if (length % 4 == 1) chaCha(length * 23 + length / 4 % 2);
            sorting(length * length / 4, length % 2 == 0 ? 7 : Integer.MAX_VALUE);
        }
        elementary();
        SUMS.forEach((what, sum) -> System.out.println(what + " " + sum));
    }
}
