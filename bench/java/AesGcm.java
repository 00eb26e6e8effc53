import javax.crypto.Cipher;
import javax.crypto.spec.*;

/** Decrypting and authenticating a record, as TLS does. */
@Kernel.Sizes(small = 100, large = 16_384)
class AesGcm implements Kernel {
    final Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    final byte[] sealed, opened;

    AesGcm(int size) throws Exception {
        var key = new SecretKeySpec(Kernel.randomBytes(32), "AES");
        var nonce = new GCMParameterSpec(128, Kernel.randomBytes(12));
        cipher.init(Cipher.ENCRYPT_MODE, key, nonce);
        sealed = cipher.doFinal(Kernel.randomBytes(size));
        opened = new byte[size];
        cipher.init(Cipher.DECRYPT_MODE, key, nonce);
    }

    public long run() throws Exception { return opened[cipher.doFinal(sealed, 0, sealed.length, opened) - 1]; }
}
