// releases: 17 21 25
import static java.nio.charset.StandardCharsets.*;

import java.nio.*;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Library loops over more than a stub does between two safepoints. What is sought lies on either side of a slice's end. */
public class LongCalls {
    static final int SLICE = 1 << 20, GLANCE = 16 << 10, LENGTH = 2 * SLICE + 77;

    static void print(String what, Object... values) { System.out.println(what + " " + Arrays.toString(values)); }

    static byte[] noise() throws Exception { return crypt("AES/CTR/NoPadding", new IvParameterSpec(new byte[16]), new byte[LENGTH]); }

    static byte[] crypt(String mode, java.security.spec.AlgorithmParameterSpec parameters, byte[] data) throws Exception {
        Cipher cipher = Cipher.getInstance(mode);
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[32], mode.split("[/-]")[0]), parameters);
        cipher.update(new byte[3]);
        return cipher.doFinal(data);
    }

    static ByteBuffer direct(byte[] data) { return ByteBuffer.allocateDirect(data.length).put(data).flip(); }

    static int shift(byte[] data, int from, int to, int length) {
        byte[] copy = data.clone();
        System.arraycopy(copy, from, copy, to, length);
        return Arrays.hashCode(copy);
    }

    static void copies(byte[] data) {
        byte[] few = new byte[9];
        for (int i = 0; i < 20_000; i++) shift(few, 1, 2, 3); // so that compiled code meets the long ones
        print("arraycopy", shift(data, 0, 5, LENGTH - 5), shift(data, 5, 0, LENGTH - 5), shift(data, 0, 1, 2 * SLICE));
        ByteBuffer buffer = direct(data);
        buffer.put(3, buffer, 0, LENGTH - 3).put(0, buffer, 7, LENGTH - 7);
        int[] swapped = new int[LENGTH / 4];
        buffer.asIntBuffer().get(swapped);
        print("native", Arrays.hashCode(swapped), ByteBuffer.allocateDirect(LENGTH).mismatch(ByteBuffer.allocate(LENGTH)));

        Object[] mixed = new Object[SLICE / 2 + 9];
        Arrays.fill(mixed, "text");
        mixed[SLICE / 4 + 1] = 1;
        String[] strings = new String[mixed.length];
        try {
            System.arraycopy(mixed.clone(), 0, strings, 0, mixed.length);
        } catch (ArrayStoreException e) {
            print("references", strings[SLICE / 4], strings[SLICE / 4 + 1], strings[SLICE / 4 + 2], mixed[mixed.length - 1], e.getStackTrace()[1].getMethodName());
        }
        long[] longs = new long[LENGTH / 8];
        Arrays.fill(longs, -1);
        Arrays.fill(longs, 1, longs.length - 2, 7);
        long[] others = longs.clone();
        print("fill", longs[0], longs[SLICE / 8], longs[SLICE / 8 + 1], longs[longs.length - 3], longs[longs.length - 2], Arrays.mismatch(longs, others));
        others[SLICE / 8 + 3] = 0;
        print("mismatch", Arrays.mismatch(longs, others));
    }

    static void sums(byte[] data) throws Exception {
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            sum.update(data, 1, LENGTH - 2);
            sum.update(direct(data).position(3));
            print(sum.getClass().getSimpleName(), sum.getValue());
        }
        print("gcm", Arrays.hashCode(crypt("AES/GCM/NoPadding", new GCMParameterSpec(128, new byte[12]), data)));
        print("cbc", Arrays.hashCode(crypt("AES/CBC/PKCS5Padding", new IvParameterSpec(new byte[16]), data)));
        print("poly1305", Arrays.hashCode(crypt("ChaCha20-Poly1305", new IvParameterSpec(new byte[12]), data)));
        byte[] text = Base64.getEncoder().encode(data);
        print("base64", Arrays.hashCode(text), Arrays.equals(Base64.getDecoder().decode(text), data));
        print("mime", Arrays.equals(Base64.getMimeDecoder().decode(Base64.getMimeEncoder().encode(data)), data));
        text[SLICE + 2] = '*';
        try {
            Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            print("base64", e.getMessage());
        }
    }

    static void strings(String filler, int at) {
        String plain = filler.repeat(LENGTH), text = filler.repeat(at) + "\u00e9yz" + filler.repeat(LENGTH - at - 3);
        print("search", text.indexOf('y'), text.indexOf('q'), text.indexOf("\u00e9yz" + filler), text.indexOf("yz" + filler, 5), text.contains("zy" + filler));
        print("compare", text.equals(plain), text.equals(new String(text.toCharArray())), text.compareTo(plain), plain.compareTo(plain + "tail"), text.hashCode());
        byte[] encoded = text.getBytes(UTF_8);
        if (filler.equals("a")) print("narrow", Arrays.hashCode(text.replace('y', '\u20ac').getBytes(ISO_8859_1)), US_ASCII.encode(CharBuffer.wrap(text.toCharArray())).hashCode());
        print("encode", encoded.length, new String(encoded, UTF_8).equals(text), new String((text + "\u20ac").toCharArray()).length());
    }

    public static void main(String[] args) throws Exception {
        byte[] data = noise();
        print("noise", Arrays.hashCode(data));
        copies(data);
        sums(data);
        print("near misses", ("a".repeat(20_000) + "baaa").indexOf("a".repeat(30) + "baaa", 1), "a".repeat(20_000).contains("ab" + "a".repeat(30)));
        print("product", java.math.BigInteger.ONE.shiftLeft(SLICE).not().multiply(java.math.BigInteger.TEN.pow(700)).hashCode());
        for (int at : new int[] {5, GLANCE - 1, GLANCE + 1}) strings("a", at);
        strings("\u0101", GLANCE / 2);
        strings("a", SLICE - 2);
        strings("\u0101", SLICE / 2 - 1);
    }
}
