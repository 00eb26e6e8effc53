import java.util.regex.*;

/** Matching a regular expression with groups. Its many lopsided branches cover block layout. */
@Kernel.Sizes(small = 1, large = 500)
class Regex implements Kernel {
    final Pattern address = Pattern.compile("([a-z]+)@([a-z]+)\\.(org|com)");
    final String text;

    Regex(int size) { text = "Write to info@example.org, not to 42@example. ".repeat(size); }

    public long run() {
        long sum = 0;
        for (Matcher m = address.matcher(text); m.find(); ) sum += m.start(2) + m.group(1).length();
        return sum;
    }
}
