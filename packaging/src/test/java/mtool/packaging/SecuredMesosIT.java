package mtool.packaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a real Mesos can show: its own authentication, TLS and domain socket. */
class SecuredMesosIT {
  @BeforeEach
  void needsRealMesos() {
    assumeTrue(TestCluster.isReal(), "MESOS_BIN is not set");
  }

  /** One or the other: with TLS on, the agent's socket wants it too, and no executor can use it. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theMainJobWithCredentialsOverTheSocketOrTls(boolean domainSocket) throws Exception {
    Certificates tls = Certificates.create();
    Path folder = Files.createTempDirectory(Installed.SCRATCH, "secured");
    Map<String, String> ssl =
        domainSocket
            ? Map.of()
            : Map.of(
                "LIBPROCESS_SSL_ENABLED",
                "true",
                "LIBPROCESS_SSL_CERT_FILE",
                tls.certificate().toString(),
                "LIBPROCESS_SSL_KEY_FILE",
                tls.key().toString());
    List<String> masterFlags =
        List.of(
            "--credentials=" + credentials(folder, "master-secret"),
            "--authenticate_http_readonly",
            "--authenticate_http_readwrite",
            "--authenticate_http_frameworks",
            "--http_framework_authenticators=basic");
    List<String> agentFlags =
        List.of(
            "--http_credentials=" + credentials(folder, "agent-secret"),
            "--authenticate_http_readonly",
            "--authenticate_http_readwrite",
            "--authenticate_http_executors",
            "--jwt_secret_key=" + Files.writeString(folder.resolve("jwt"), "k".repeat(32)),
            "--http_executor_domain_sockets=" + domainSocket,
            "--domain_socket_location=" + folder.resolve("sock"),
            "--executor_environment_variables=" + new ObjectMapper().writeValueAsString(ssl));
    try (RealMesos mesos = new RealMesos(ssl, masterFlags, agentFlags)) {
      Map<String, String> env =
          new HashMap<>(
              Map.of("MESOS_MASTER", (domainSocket ? "http://" : "https://") + mesos.address()));
      // Without TLS, --cacert would turn the calls to the agent into HTTPS.
      String trust = domainSocket ? "--request-timeout=30s" : "--cacert=" + tls.certificate();
      Result anonymous = Installed.start(env, "run", trust, "--", "true").result();
      assertThat(anonymous.code()).as(anonymous.err()).isEqualTo(5);

      env.putAll(
          Map.of(
              "MTOOL_PRINCIPAL",
              "ops",
              "MTOOL_SECRET",
              "master-secret",
              "MTOOL_AGENT_PRINCIPAL",
              "ops",
              "MTOOL_AGENT_SECRET",
              "agent-secret"));
      String name = "secured-" + domainSocket;
      Result run =
          Installed.start(
                  env,
                  "run",
                  trust,
                  "--name",
                  name,
                  "--executor",
                  Installed.EXECUTOR,
                  "--",
                  "sh",
                  "-c",
                  "echo ${MESOS_DOMAIN_SOCKET:+socket}$MESOS_EXECUTOR_AUTHENTICATION_TOKEN; exit 7")
              .result();
      assertThat(run.code()).as(run.err()).isEqualTo(7);
      assertThat(run.out()).isEqualTo(domainSocket ? "socket\n" : "\n");

      env.put("MTOOL_AGENT_SECRET", "master-secret");
      Result refused = Installed.start(env, "logs", trust, name, "--debug").result();
      assertThat(refused.code()).isEqualTo(5);
      assertThat(refused.err())
          .contains("agent localhost", "refused principal 'ops'")
          .doesNotContain("master-secret");

      if (!domainSocket) {
        // Last, since a Mesos built without libevent answers no new connection after this.
        assertThat(Installed.start(env, "ps").result().err()).contains("TLS failed", "--cacert");
      }
    }
  }

  private static Path credentials(Path folder, String secret) throws IOException {
    return Files.writeString(
        folder.resolve(secret),
        "{\"credentials\":[{\"principal\":\"ops\",\"secret\":\"" + secret + "\"}]}");
  }
}
