package mtool.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The cluster under test: {@code mtool local}, or a real Mesos if MESOS_BIN names its folder. */
abstract class TestCluster implements AutoCloseable {
  static final String MESOS_BIN = System.getenv().getOrDefault("MESOS_BIN", "");
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private static TestCluster shared;

  static boolean isReal() {
    return !MESOS_BIN.isEmpty();
  }

  static TestCluster create() throws Exception {
    return isReal() ? new RealMesos(Map.of(), List.of(), List.of()) : new Local(Installed.MTOOL);
  }

  /** One cluster for all the tests that do it no harm. */
  static synchronized TestCluster shared() throws Exception {
    if (shared == null) {
      shared = create();
    }
    return shared;
  }

  static synchronized void stopShared() {
    if (shared != null) {
      shared.close();
    }
  }

  abstract String address();

  /** Takes the agent away abruptly, and returns when it has recovered. */
  abstract void restartAgent(Duration down) throws Exception;

  @Override
  public abstract void close();

  Child start(String... arguments) throws IOException {
    return Installed.start(Map.of("MESOS_MASTER", address()), arguments);
  }

  Result mtool(String... arguments) throws Exception {
    return start(arguments).result();
  }

  JsonNode get(String path) throws IOException, InterruptedException {
    return new ObjectMapper()
        .readTree(
            HTTP.send(
                    HttpRequest.newBuilder(URI.create("http://" + address() + path)).build(),
                    HttpResponse.BodyHandlers.ofString())
                .body());
  }

  /** The names of the frameworks that are registered. */
  List<String> frameworks() throws IOException, InterruptedException {
    return get("/frameworks")
        .path("frameworks")
        .valueStream()
        .map(framework -> framework.path("name").asText())
        .toList();
  }

  /** The packaged {@code mtool local}. */
  static final class Local extends TestCluster {
    final Child child;
    private final String address;

    Local(String mtool) throws Exception {
      child =
          new Child(Installed.environment(), List.of(mtool, "local", "--port", "0"))
              .awaitOutput("cluster is up");
      address = child.out().strip().replaceFirst(".*=", "");
    }

    @Override
    String address() {
      return address;
    }

    @Override
    void restartAgent(Duration down) throws Exception {
      HttpRequest request =
          HttpRequest.newBuilder(
                  URI.create(
                      "http://" + address + "/local/restart-agent?down=" + down.toMillis() + "ms"))
              .PUT(HttpRequest.BodyPublishers.noBody())
              .build();
      assertThat(HTTP.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
          .isEqualTo(202);
    }

    @Override
    public void close() {
      child.close();
    }
  }
}
