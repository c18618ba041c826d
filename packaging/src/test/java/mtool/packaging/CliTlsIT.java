package mtool.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsServer;
import java.util.Map;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The packaged CLI against an empty master that speaks TLS as a default Mesos does. */
class CliTlsIT {
  private static Certificates tls;

  private HttpsServer master;
  private Map<String, String> env;

  @BeforeAll
  static void makeCertificate() throws Exception {
    tls = Certificates.create();
  }

  @AfterEach
  void stop() {
    master.stop(0);
  }

  @Test
  void anUnknownAuthorityIsRefusedUntilItIsGivenOrWaived() throws Exception {
    start(false);
    Result untrusted = Installed.start(env, "ps").result();
    assertThat(untrusted.code()).isEqualTo(4);
    assertThat(untrusted.err()).contains("TLS failed", "certification path", "--cacert");
    Installed.start(env, "ps", "--cacert=" + tls.certificate()).result().succeeded();
    Installed.start(env, "ps", "--insecure").result().succeeded();
  }

  @Test
  void aClientCertificateIsShown() throws Exception {
    start(true);
    String ca = "--cacert=" + tls.certificate();
    assertThat(Installed.start(env, "ps", ca).result().code()).isEqualTo(4);
    Installed.start(env, "ps", ca, "--cert=" + tls.certificate(), "--key=" + tls.key())
        .result()
        .succeeded();
  }

  private void start(boolean needsClientCertificate) throws Exception {
    byte[] empty = "{\"tasks\":[],\"slaves\":[],\"frameworks\":[]}".getBytes(UTF_8);
    master = tls.server(needsClientCertificate);
    master.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, empty.length);
            exchange.getResponseBody().write(empty);
          }
        });
    master.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    master.start();
    env = Map.of("MESOS_MASTER", "https://127.0.0.1:" + master.getAddress().getPort());
  }
}
