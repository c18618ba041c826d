package mtool.common;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Security;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import org.jspecify.annotations.Nullable;

/** TLS settings from the PEM files that Mesos itself is configured with. */
public final class Tls {
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN (RSA )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");

  private static final String DISABLED = "jdk.tls.disabledAlgorithms";

  static {
    // By default Mesos can do only RSA key exchange, which Java turns off since 24. Java reads this
    // once, so it must come before any other use of TLS.
    Security.setProperty(
        DISABLED, Security.getProperty(DISABLED).replaceFirst(",\\s*TLS_RSA_\\*", ""));
  }

  private Tls() {}

  /** Trusts the authorities in a PEM file. */
  public static TrustManager[] trusting(Path authorities)
      throws IOException, GeneralSecurityException {
    KeyStore store = emptyStore();
    for (Certificate certificate : certificates(authorities)) {
      store.setCertificateEntry("ca" + store.size(), certificate);
    }
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
    factory.init(store);
    return factory.getTrustManagers();
  }

  /** Trusts every server, under any name. */
  public static TrustManager[] trustingAll() {
    return new TrustManager[] {new TrustAll()};
  }

  /** A client certificate and its unencrypted key. */
  public static KeyManager[] identity(Path certificate, Path key)
      throws IOException, GeneralSecurityException {
    Certificate[] chain = certificates(certificate);
    Matcher pem = KEY.matcher(Files.readString(key, ISO_8859_1));
    if (!pem.find()) {
      throw new GeneralSecurityException(
          key
              + " holds no unencrypted PKCS#8 or RSA key; convert it with 'openssl pkcs8 -topk8"
              + " -nocrypt'");
    }
    byte[] der = Base64.getMimeDecoder().decode(pem.group(2));
    KeyFactory keys = KeyFactory.getInstance(chain[0].getPublicKey().getAlgorithm());
    Key parsed =
        pem.group(1) == null
            ? keys.generatePrivate(new PKCS8EncodedKeySpec(der))
            : keys.translateKey(new BareRsaKey(der));
    KeyStore store = emptyStore();
    store.setKeyEntry("client", parsed, new char[0], chain);
    KeyManagerFactory factory = KeyManagerFactory.getInstance("PKIX");
    factory.init(store, new char[0]);
    return factory.getKeyManagers();
  }

  /** Null means no client certificate, or the runtime's own authorities. */
  public static SSLContext context(
      KeyManager @Nullable [] identity, TrustManager @Nullable [] trust)
      throws GeneralSecurityException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(identity, trust, null);
    return context;
  }

  private static Certificate[] certificates(Path file)
      throws IOException, GeneralSecurityException {
    // A file may hold the key too, which the factory would trip over.
    Matcher pem =
        Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
            .matcher(Files.readString(file, ISO_8859_1));
    List<Certificate> found = new ArrayList<>();
    while (pem.find()) {
      found.add(
          CertificateFactory.getInstance("X.509")
              .generateCertificate(new ByteArrayInputStream(pem.group().getBytes(ISO_8859_1))));
    }
    if (found.isEmpty()) {
      throw new GeneralSecurityException(file + " holds no PEM certificate");
    }
    return found.toArray(Certificate[]::new);
  }

  private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }

  /**
   * What 'openssl genrsa' long wrote. The JDK's factory reads it from a key, but has no spec for
   * it.
   */
  @SuppressWarnings("ArrayRecordComponent")
  private record BareRsaKey(byte[] getEncoded) implements PrivateKey {
    @Override
    public String getAlgorithm() {
      return "RSA";
    }

    @Override
    public String getFormat() {
      return "PKCS#1";
    }
  }

  /** Extended, because the JDK adds its own name check to a plain trust manager. */
  private static final class TrustAll extends X509ExtendedTrustManager {
    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

    @Override
    public X509Certificate[] getAcceptedIssuers() {
      return new X509Certificate[0];
    }
  }
}
