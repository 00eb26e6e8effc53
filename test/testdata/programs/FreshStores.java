// vm: -Xmn1m -XX:CompileCommand=quiet -XX:CompileCommand=dontinline,FreshStores::*
/** An object that is promoted during a call is no longer fresh, so a store into it needs its card mark. */
public class FreshStores {
    static class Holder { int number; int[] content; }

    static Object garbage;

    static int[] pause(int value, int collections) {
        for (int i = 0; i < collections; i++) System.gc();
        return new int[] {value};
    }

    static Holder fill(int value, int collections) {
        Holder holder = new Holder();
        holder.number = value;
        garbage = holder;
        holder.content = pause(value, collections);
        return holder;
    }

    public static void main(String[] args) {
        long sum = 0;
        for (int i = 0; i < 40_000; i++) sum += fill(i, 0).content[0];
        for (int i = 0; i < 4; i++) {
            Holder holder = fill(i, 1);
            for (int j = 0; j < 200; j++) garbage = new long[2000];
            System.out.println(holder.content.length + " " + holder.content[0]);
        }
        System.out.println(sum);
    }
}
