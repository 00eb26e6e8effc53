import java.nio.charset.StandardCharsets;

/** Encoding, decoding, searching and comparing a string. */
@Kernel.Sizes(small = 2, large = 2_000)
class Text implements Kernel {
    final String text;

    Text(int size) { text = "a line of text, ".repeat(size) + "the end"; }

    public long run() {
        String copy = new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
        return copy.indexOf("end") + copy.indexOf('d') + copy.compareTo(text) + (copy.equals(text) ? 1 : 0) + copy.toCharArray()[text.length() / 2];
    }
}
