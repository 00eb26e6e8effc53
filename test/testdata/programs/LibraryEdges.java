// releases: 17 21 25
import static java.nio.charset.StandardCharsets.*;

import java.lang.reflect.Array;
import java.nio.*;
import java.util.*;
import java.util.concurrent.Callable;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** The methods that the VM replaces, with ranges that are empty, negative, too long, overflowing or overlapping. */
public class LibraryEdges {
    static final int LENGTH = 48;
    static final int[] EDGES = {Integer.MIN_VALUE, -1, 0, 1, 16, LENGTH - 16, LENGTH, LENGTH + 1, 1 << 30, Integer.MAX_VALUE};

    interface Call { Object with(int first, int second) throws Exception; }

    static Object outcome(Callable<?> call) {
        try {
            return Arrays.deepToString(new Object[] {call.call()});
        } catch (Exception e) {
            return e.getClass().getName();
        }
    }

    static void atEdges(String what, Call call) {
        StringBuilder all = new StringBuilder();
        for (int first : EDGES) for (int second : EDGES) all.append(outcome(() -> call.with(first, second)));
        System.out.println(what + " " + all.toString().hashCode());
    }

    static byte[] bytes() {
        byte[] bytes = new byte[LENGTH];
        new Random(1).nextBytes(bytes);
        return bytes;
    }

    static long[] longs() { return new Random(1).longs(LENGTH).toArray(); }

    static void arrays() {
        for (int length : new int[] {-1, 0, 16, Integer.MAX_VALUE}) {
            atEdges("copy longs " + length, (from, to) -> { long[] a = longs(); System.arraycopy(a, from, a, to, length); return a; });
            atEdges("copy checked " + length, (from, to) -> {
                Object[] source = new Object[LENGTH], target = new String[LENGTH];
                Arrays.setAll(source, i -> i == 8 ? i : "" + i);
                return List.of(outcome(() -> { System.arraycopy(source, from, target, to, length); return 0; }), Arrays.toString(target));
            });
        }
        atEdges("fill longs", (from, to) -> { long[] a = longs(); Arrays.fill(a, from, to, -2); return a; });
        atEdges("fill floats", (from, to) -> { float[] a = new float[LENGTH]; Arrays.fill(a, from, to, -0f); return a; });
        atEdges("fill with a stranger", (from, to) -> { Object[] a = new String[LENGTH]; Arrays.fill(a, from, to, 1); return a; });
        atEdges("mismatch", (from, to) -> Arrays.mismatch(bytes(), from, to, bytes(), 0, LENGTH));
        atEdges("sort", (from, to) -> {
            double[] a = new double[LENGTH], values = {Double.NaN, 0.0, -0.0, 1, Double.NEGATIVE_INFINITY, -Double.MIN_VALUE, -Double.NaN};
            Arrays.setAll(a, i -> values[i % values.length]);
            Arrays.sort(a, from, to);
            return a;
        });
        atEdges("reflect", (from, to) -> { long[] a = longs(); Array.setLong(a, to, Array.getLong(a, from)); return a; });
    }

    static void strings(String text) {
        atEdges("indexOf char", (letter, from) -> text.indexOf(letter, from) + " " + text.indexOf(letter + 'b', from));
        atEdges("indexOf", (length, from) -> text.indexOf(text.substring(LENGTH - length), from));
        atEdges("getChars", (from, to) -> { char[] a = new char[LENGTH]; text.getChars(from, LENGTH, a, to); return a; });
        atEdges("from chars", (from, length) -> new String(text.toCharArray(), from, length));
        atEdges("from bytes", (from, length) -> new String(Arrays.copyOf(text.getBytes(UTF_8), LENGTH), from, length, UTF_8));
        atEdges("encode", (from, length) -> ISO_8859_1.encode(CharBuffer.wrap(text.toCharArray(), from, length)).hashCode());
    }

    static void codes() {
        for (Checksum sum : List.of(new CRC32(), new CRC32C(), new Adler32())) {
            atEdges(sum.getClass().getSimpleName(), (from, length) -> { sum.update(bytes(), from, length); return sum.getValue(); });
        }
        atEdges("Base64 in place", (from, length) -> {
            byte[] text = Base64.getEncoder().encode(ByteBuffer.wrap(bytes(), from, length)).array();
            return Arrays.copyOf(text, Base64.getDecoder().decode(text, text));
        });
        for (String name : List.of("AES/CTR/NoPadding", "AES/CBC/NoPadding", "AES/GCM/NoPadding")) {
            for (int direction : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
                atEdges(name + " in place " + direction, (from, to) -> {
                    byte[] data = bytes(), counter = new byte[16];
                    Arrays.fill(counter, (byte) -1);
                    Cipher cipher = Cipher.getInstance(name);
                    cipher.init(direction, new SecretKeySpec(new byte[16], "AES"), name.contains("GCM") ? new GCMParameterSpec(128, counter) : new IvParameterSpec(counter));
                    cipher.update(data, from, 32, data, to);
                    return data;
                });
            }
        }
    }

    public static void main(String[] args) {
        arrays();
        strings("ab\u00e9\0".repeat(LENGTH / 4));
        strings("ab\u6200\0".repeat(LENGTH / 4));
        codes();
    }
}
