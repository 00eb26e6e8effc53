import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Authenticated encryption with ChaCha20 and Poly1305. */
@Kernel.Sizes(small = 256, large = 16_384)
record ChaCha(byte[] data, Cipher cipher) implements Kernel {
    ChaCha(int size) throws Exception { this(Kernel.randomBytes(size), Cipher.getInstance("ChaCha20-Poly1305")); }

    public long run() throws Exception {
        long sum = 0;
        for (int nonce = 0; nonce < 2; nonce++) { // the cipher refuses the same one twice running
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(data, 0, 32, "ChaCha20"), new IvParameterSpec(data, nonce, 12));
            sum += cipher.doFinal(data)[data.length + 15];
        }
        return sum;
    }
}
