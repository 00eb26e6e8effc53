/** Nested counted loops over doubles. */
@Kernel.Sizes(small = 12, large = 180)
record Matrix(int size) implements Kernel {
    public long run() {
        int n = size;
        double[][] a = new double[n][n], product = new double[n][n];
        for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) a[i][j] = (i * 7 + j) % 13 - 6;
        for (int i = 0; i < n; i++) for (int k = 0; k < n; k++) for (int j = 0; j < n; j++) product[i][j] += a[i][k] * a[k][j];
        return java.util.Arrays.deepHashCode(product);
    }
}
