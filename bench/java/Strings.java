/** Building, searching, splitting and comparing strings. */
@Kernel.Sizes(small = 10, large = 5_000)
record Strings(int size) implements Kernel {
    public long run() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            String line = "id=" + i + ",name=item" + i % 97 + ",price=" + i * 3L;
            for (String field : line.split(",")) {
                String value = field.substring(field.indexOf('=') + 1);
                sum += value.startsWith("item") ? value.hashCode() : Long.parseLong(value);
            }
        }
        return sum;
    }
}
