public class Hot {
    static int step(int x) { return x < 0 ? 0 : x + 3; }

    public static void main(String[] args) {
        int sum = 0;
        for (int i = Integer.parseInt(args[0]); i > 0; i--) sum = step(sum);
        System.out.println(sum);
    }
}
