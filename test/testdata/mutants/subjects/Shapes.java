public class Shapes {
    interface Sized {
        int LIMIT = 12;

        long size();

        default long twice() { return 2 * size(); }
    }

    static abstract class Base implements Sized, Cloneable {
        protected long weight;
        final String name;
        Base next;

        Base(String name, long weight) {
            this.name = name;
            this.weight = weight;
        }

        Base copy() throws CloneNotSupportedException { return (Base) clone(); }

        public long size() { return weight + name.length() + (next == null ? 0 : next.weight); }
    }

    static class Box extends Base {
        int[] sides;

        Box(int n) {
            super(n % 2 == 0 ? "even" : new String("odd"), n);
            sides = new int[] {n, n + 1};
        }

        public long size() { return super.size() + sides[0] * sides[1]; }
    }

    static final class Ball extends Base {
        double radius;
        Object tag;

        Ball(double radius, Object tag) {
            this(radius > 3 ? radius : 3);
            this.tag = tag;
        }

        Ball(double radius) {
            super("ball", 1);
            this.radius = radius;
        }

        public long twice() { return (long) radius + (tag instanceof String s ? s.length() : 0); }
    }

    public static long run(int n) throws Exception {
        Base[] all = new Base[3];
        Base last = null;
        for (int i = 0; i < all.length; i++) {
            Judge.burn();
            Base b = (n + i) % 3 == 0 ? new Ball(n, i == 1 ? "tag" : last) : new Box(n + i);
            b.next = last;
            all[i] = last = b;
        }
        return sum(all) + sum(n > 50 ? new Sized[] {last.copy()} : new Box[] {new Box(n)});
    }

    static long sum(Sized[] all) {
        long sum = 0;
        for (Sized s : all) {
            Judge.burn();
            sum += s.twice() + s.size();
            if (s instanceof Box) sum += ((Box) s).sides.length;
        }
        return sum;
    }
}
