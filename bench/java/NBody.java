/** Floating-point arithmetic on fields. It covers the hoisting of invariant loads. */
@Kernel.Sizes(small = 5, large = 200)
record NBody(int size) implements Kernel {
    static final class Body {
        double x, y, vx, vy, mass;

        void fallTowards(Body other) {
            double dx = other.x - x, dy = other.y - y, squared = dx * dx + dy * dy + 0.01;
            double pull = 0.001 * other.mass / (squared * Math.sqrt(squared));
            vx += dx * pull;
            vy += dy * pull;
        }
    }

    public long run() {
        Body[] bodies = new Body[size];
        for (int i = 0; i < bodies.length; i++) {
            Body body = bodies[i] = new Body();
            body.x = i;
            body.vy = i % 3 - 1;
            body.mass = 1 + i % 4;
        }
        for (int step = 0; step < 10; step++) {
            for (Body body : bodies) for (Body other : bodies) if (other != body) body.fallTowards(other);
            for (Body body : bodies) {
                body.x += 0.001 * body.vx;
                body.y += 0.001 * body.vy;
            }
        }
        return Math.round(bodies[0].x * 1e9);
    }
}
