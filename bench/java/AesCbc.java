import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** AES with chained blocks, there and back. */
@Kernel.Sizes(small = 256, large = 65_536)
record AesCbc(byte[] data, Cipher there, Cipher back) implements Kernel {
    AesCbc(int size) throws Exception { this(Kernel.randomBytes(size), cipher(Cipher.ENCRYPT_MODE), cipher(Cipher.DECRYPT_MODE)); }

    static Cipher cipher(int mode) throws Exception {
        Cipher cipher = Cipher.getInstance("AES/CBC/NoPadding");
        cipher.init(mode, new SecretKeySpec(Kernel.randomBytes(16), "AES"), new IvParameterSpec(new byte[16]));
        return cipher;
    }

    public long run() throws Exception {
        byte[] secret = there.doFinal(data);
        return secret[data.length - 1] + back.doFinal(secret)[data.length - 1];
    }
}
