package mtool.executor.agent;

import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import mtool.common.Tls;

/** TLS to the agent, set up as Mesos's own executors are: by LIBPROCESS_SSL_ variables. */
final class AgentTls {
  private AgentTls() {}

  static Socket wrap(Socket plain, String host, int port, Map<String, String> settings)
      throws IOException {
    // Like libprocess, check the agent's certificate only when asked to.
    boolean verify =
        Stream.of("VERIFY_CERT", "VERIFY_SERVER_CERT", "REQUIRE_CERT", "REQUIRE_CLIENT_CERT")
            .anyMatch(name -> Set.of("1", "true").contains(settings.getOrDefault(name, "")));
    String authorities = settings.get("CA_FILE");
    String certificate = settings.get("CERT_FILE");
    String key = settings.get("KEY_FILE");
    try {
      SSLContext context =
          Tls.context(
              certificate == null || key == null
                  ? null
                  : Tls.identity(Path.of(certificate), Path.of(key)),
              !verify
                  ? Tls.trustingAll()
                  : authorities == null ? null : Tls.trusting(Path.of(authorities)));
      return context.getSocketFactory().createSocket(plain, host, port, true);
    } catch (GeneralSecurityException e) {
      throw new IOException("the LIBPROCESS_SSL_ settings cannot be used: " + e.getMessage(), e);
    }
  }
}
