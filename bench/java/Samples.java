import java.nio.ByteBuffer;

/** Reads big-endian samples, and scales and rounds them. */
@Kernel.Sizes(small = 40, large = 8192)
record Samples(ByteBuffer wire, float[] levels, int[] steps) implements Kernel {
    Samples(int size) { this(ByteBuffer.wrap(Kernel.randomBytes(4 * size)), new float[size], new int[size]); }

    public long run() {
        for (int i = 0; i < levels.length; i++) levels[i] = wire.getInt(4 * i) * 1e-6f;
        for (int i = 0; i < steps.length; i++) steps[i] = Math.round(levels[i] + Math.signum(levels[i]));
        return steps[steps.length / 2];
    }
}
