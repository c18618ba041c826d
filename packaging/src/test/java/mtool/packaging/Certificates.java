package mtool.packaging;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Arrays;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import mtool.common.Tls;

/** A self-signed certificate for localhost and 127.0.0.1, as PEM files. */
record Certificates(Path certificate, Path key, SSLContext context) {
  static Certificates create() throws Exception {
    Path folder = Files.createTempDirectory(Installed.SCRATCH, "tls");
    Installed.shell(
            "\"$1\" -genkeypair -alias a -keyalg RSA -dname CN=localhost -ext"
                + " san=dns:localhost,ip:127.0.0.1 -storepass password -keystore \"$2\"",
            System.getProperty("java.home") + "/bin/keytool",
            folder + "/store")
        .succeeded();
    KeyStore store =
        KeyStore.getInstance(folder.resolve("store").toFile(), "password".toCharArray());
    Path certificate =
        pem(folder.resolve("cert.pem"), "CERTIFICATE", store.getCertificate("a").getEncoded());
    // PKCS#8 is a header of 26 bytes before the bare RSA key, which is the form that older tools
    // write.
    byte[] pkcs8 = store.getKey("a", "password".toCharArray()).getEncoded();
    Path key =
        pem(
            folder.resolve("key.pem"),
            "RSA PRIVATE KEY",
            Arrays.copyOfRange(pkcs8, 26, pkcs8.length));
    return new Certificates(
        certificate,
        key,
        Tls.context(
            Tls.identity(certificate, pem(folder.resolve("pkcs8.pem"), "PRIVATE KEY", pkcs8)),
            Tls.trusting(certificate)));
  }

  /** A loopback server that is not yet started, with the protocol and cipher of a default Mesos. */
  HttpsServer server(boolean needsClientCertificate) throws IOException {
    HttpsServer server =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(
        new HttpsConfigurator(context) {
          @Override
          public void configure(HttpsParameters parameters) {
            SSLParameters ssl = context.getDefaultSSLParameters();
            ssl.setProtocols(new String[] {"TLSv1.2"});
            ssl.setCipherSuites(new String[] {"TLS_RSA_WITH_AES_128_CBC_SHA"});
            ssl.setNeedClientAuth(needsClientCertificate);
            parameters.setSSLParameters(ssl);
          }
        });
    return server;
  }

  private static Path pem(Path file, String type, byte[] der) throws IOException {
    return Files.writeString(
        file,
        "-----BEGIN "
            + type
            + "-----\n"
            + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der)
            + "\n-----END "
            + type
            + "-----\n");
  }
}
