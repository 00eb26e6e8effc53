/** Element-wise arithmetic on bytes, ints and floats, which vectorises. */
@Kernel.Sizes(small = 40, large = 8192)
record Elementwise(byte[] bytes, byte[] blend, int[] ints, float[] floats) implements Kernel {
    Elementwise(int size) { this(Kernel.randomBytes(size), new byte[size], new int[size], new float[size]); }

    public long run() {
        for (int i = 1; i < bytes.length; i++) blend[i] = (byte) (((bytes[i - 1] & 255) + (bytes[i] & 255)) >> 1);
        for (int i = 0; i < ints.length; i++) ints[i] = blend[i] * 3 + i;
        for (int i = 0; i < floats.length; i++) floats[i] = ints[i] * 0.5f + 1;
        return (long) floats[floats.length / 2];
    }
}
