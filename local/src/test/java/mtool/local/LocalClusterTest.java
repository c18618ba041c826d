package mtool.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.mesos.v1.Protos.TaskState.TASK_ERROR;
import static org.apache.mesos.v1.Protos.TaskState.TASK_FAILED;
import static org.apache.mesos.v1.Protos.TaskState.TASK_LOST;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import mtool.common.RecordIo;
import org.apache.mesos.v1.Protos.CommandInfo;
import org.apache.mesos.v1.Protos.ExecutorID;
import org.apache.mesos.v1.Protos.ExecutorInfo;
import org.apache.mesos.v1.Protos.FrameworkInfo;
import org.apache.mesos.v1.Protos.Offer;
import org.apache.mesos.v1.Protos.OfferID;
import org.apache.mesos.v1.Protos.Resource;
import org.apache.mesos.v1.Protos.TaskID;
import org.apache.mesos.v1.Protos.TaskInfo;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.apache.mesos.v1.Protos.Value;
import org.apache.mesos.v1.scheduler.Protos.Call;
import org.apache.mesos.v1.scheduler.Protos.Event;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Compares the stand-in's replies with a real Mesos's. The test itself plays the executor. */
class LocalClusterTest {
  private static final Path RECORDINGS = Path.of("../recordings");
  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private LocalCluster cluster;
  private InputStream events;
  private String streamId;
  private Offer offer;
  private String agent;

  @BeforeEach
  void subscribe() throws Exception {
    cluster = new LocalCluster(0, null, Path.of("/bin/false"));
    Call call =
        Call.newBuilder()
            .setType(Call.Type.SUBSCRIBE)
            .setSubscribe(
                Call.Subscribe.newBuilder()
                    .setFrameworkInfo(FrameworkInfo.newBuilder().setUser("u").setName("shop")))
            .build();
    HttpResponse<InputStream> reply =
        http.send(
            post(cluster.address(), "/api/v1/scheduler", Exchange.PROTOBUF, call.toByteArray())
                .build(),
            HttpResponse.BodyHandlers.ofInputStream());
    events = reply.body();
    streamId = reply.headers().firstValue("Mesos-Stream-Id").orElseThrow();
    offer = next(Event.Type.OFFERS).getOffers().getOffers(0);
    agent = json(cluster.address(), "/slaves").at("/slaves/0/pid").asText().replaceFirst(".*@", "");
  }

  @AfterEach
  void stop() throws Exception {
    send(Call.newBuilder().setType(Call.Type.TEARDOWN));
    cluster.close();
    assertThat(cluster.workDir()).doesNotExist();
  }

  @Test
  void readsGiveTheRecordedBytes() throws Exception {
    Path sandbox = sandbox();
    Files.writeString(sandbox.resolve("stdout"), "listening\n");
    Files.writeString(
        sandbox.resolve("a b+c&d#e%f.log"),
        JSON.readTree(recorded("agent1/read-odd-name.bin")).path("data").asText());
    Files.createDirectory(sandbox.resolve("logs"));
    Map<String, String> requests =
        Map.of(
            "read-size",
            "stdout&offset=-1",
            "read-stdout",
            "stdout&offset=0",
            "read-past-the-end",
            "stdout&offset=999999",
            "read-empty",
            "stderr&offset=0",
            "read-directory",
            "logs&offset=0",
            "read-odd-name",
            "a%20b%2Bc%26d%23e%25f.log&offset=0");
    for (Map.Entry<String, String> request : requests.entrySet()) {
      assertThat(get(agent, "/files/read?path=" + sandbox + "/" + request.getValue()).body())
          .isEqualTo(recorded("agent1/" + request.getKey() + ".bin"));
    }
    Files.copy(RECORDINGS.resolve("agent1/download-all-bytes.bin"), sandbox.resolve("all"));
    assertThat(JSON.readTree(get(agent, "/files/read?offset=0&path=" + sandbox + "/all").body()))
        .isEqualTo(JSON.readTree(recorded("agent1/read-all-bytes.bin")));

    Files.write(sandbox.resolve("big"), "x".repeat(70_000).getBytes(UTF_8));
    assertThat(
            json(agent, "/files/read?offset=0&length=1000000&path=" + sandbox + "/big")
                .path("data")
                .asText())
        .hasSize(65_536);
  }

  @Test
  void aMissingFileDiffersFromAMissingRouteAndALinkOutIsRefused() throws Exception {
    Path sandbox = sandbox();
    Files.createSymbolicLink(sandbox.resolve("outside"), cluster.workDir());
    assertThat(get(agent, "/files/read?path=" + sandbox + "/nope"))
        .returns(404, HttpResponse::statusCode)
        .returns("", HttpResponse::body);
    assertThat(get(agent, "/files/read.json?path=" + sandbox + "/stdout").body())
        .isEqualTo(recorded("agent1/read-json-suffix.bin"));
    assertThat(get(cluster.address(), "/state.json").body())
        .isEqualTo(recorded("master/state.json-suffix.txt"));
    assertThat(get(agent, "/files/read?path=" + sandbox + "/outside/agent.log"))
        .returns(400, HttpResponse::statusCode)
        .extracting(HttpResponse::body)
        .asString()
        .endsWith("is inaccessible.\n");
  }

  @Test
  void repliesHaveOnlyFieldsThatMesosHas() throws Exception {
    Path sandbox = sandbox();
    assertShape(json(agent, "/files/browse?path=" + sandbox), "agent1/browse.json");
    assertShape(json(agent, "/state"), "agent1/state.json");
    assertShape(json(agent, "/monitor/statistics"), "agent1/monitor-statistics.json");
    for (String route : List.of("slaves", "frameworks", "state", "version")) {
      assertShape(json(cluster.address(), "/" + route), "master/" + route + ".json");
    }
    assertShape(json(cluster.address(), "/metrics/snapshot"), "master/metrics.json");
    assertThat(get(cluster.address(), "/tasks?task_id=nope").body())
        .isEqualTo(recorded("master/tasks-by-id-nope.json"));
    assertThat(get(cluster.address(), "/slaves?slave_id=nope").body())
        .isEqualTo(recorded("master/slaves-by-id-unknown.json"));
  }

  @Test
  void answersAnExecutorsCallsAsTheRealAgentDid() throws Exception {
    sandbox();
    List<String> lines =
        Files.readAllLines(RECORDINGS.resolve("executor-api/launch-and-refusals.jsonl"));
    int calls = 0;
    for (String line : lines) {
      JsonNode recorded =
          JSON.readTree(
              line.replaceAll("2a0a950c[0-9a-f-]+-0000", offer.getFrameworkId().getValue()));
      if (recorded.has("call")) {
        calls++;
        HttpResponse<InputStream> reply =
            http.send(
                post(
                        agent,
                        "/api/v1/executor",
                        Exchange.JSON,
                        recorded.path("call").toString().getBytes(UTF_8))
                    .build(),
                HttpResponse.BodyHandlers.ofInputStream());
        assertThat(reply.statusCode()).as(line).isEqualTo(recorded.path("status").asInt());
        if (recorded.has("body")) {
          assertThat(reply.body()).hasContent(recorded.path("body").asText());
        }
      }
    }
    assertThat(calls).isGreaterThan(10);
    JsonNode tasks = json(cluster.address(), "/tasks?task_id=errors.1");
    assertShape(tasks, "master/tasks.json");
    assertThat(tasks.at("/tasks/0/statuses/1/labels/0/key").asText()).isEqualTo("exit_code");
    assertThat(
            http.send(
                    post(agent, "/api/v1/executor", "application/json; charset=utf-8", new byte[1])
                        .build(),
                    HttpResponse.BodyHandlers.discarding())
                .statusCode())
        .isEqualTo(415);
  }

  @Test
  void refusesBadLaunches() throws Exception {
    accept(
        offer.getId(),
        task("both", "true").setCommand(CommandInfo.newBuilder().setValue("true")),
        task("greedy", "true").addResources(cpus(999)),
        task("twice", "sleep 600"),
        task("twice", "sleep 600"),
        task("../up", "true"));
    for (String words :
        List.of("not both", "more than available", "duplicate ID", "invalid characters")) {
      assertThat(next(Event.Type.UPDATE).getUpdate().getStatus())
          .returns(TASK_ERROR, TaskStatus::getState)
          .extracting(TaskStatus::getMessage)
          .asString()
          .contains(words);
    }
    accept(offer.getId(), task("late", "true"));
    assertThat(next(Event.Type.UPDATE).getUpdate().getStatus())
        .returns(TASK_LOST, TaskStatus::getState)
        .returns(TaskStatus.Reason.REASON_INVALID_OFFERS, TaskStatus::getReason);
  }

  @Test
  void anExecutorThatDiesFailsItsTask() throws Exception {
    accept(offer.getId(), task("doomed", "/no/such/executor"));
    assertThat(next(Event.Type.UPDATE).getUpdate().getStatus())
        .returns(TASK_FAILED, TaskStatus::getState)
        .returns(TaskStatus.Reason.REASON_EXECUTOR_TERMINATED, TaskStatus::getReason)
        .returns("Executor terminated", TaskStatus::getMessage);
  }

  private Path sandbox() throws Exception {
    accept(offer.getId(), task("errors.1", "touch up; exec sleep 600"));
    Path sandbox =
        Path.of(json(agent, "/state").at("/frameworks/0/executors/0/directory").asText());
    while (!Files.exists(sandbox.resolve("up"))) {
      Thread.sleep(10);
    }
    return sandbox;
  }

  private static void assertShape(JsonNode ours, String recording) throws IOException {
    assertThat(fields("", ours))
        .as(recording)
        .isNotEmpty()
        .isSubsetOf(fields("", JSON.readTree(recorded(recording))));
  }

  /** Each leaf's path and type. */
  private static Set<String> fields(String path, JsonNode node) {
    Set<String> fields =
        new TreeSet<>(node.isValueNode() ? Set.of(path + ":" + node.getNodeType()) : Set.of());
    node.forEachEntry((name, value) -> fields.addAll(fields(path + "/" + name, value)));
    if (node.isArray()) {
      node.forEach(element -> fields.addAll(fields(path + "[]", element)));
    }
    return fields;
  }

  private TaskInfo.Builder task(String id, String executor) {
    return TaskInfo.newBuilder()
        .setName(id)
        .setTaskId(TaskID.newBuilder().setValue(id))
        .setAgentId(offer.getAgentId())
        .addResources(cpus(0.1))
        .setExecutor(
            ExecutorInfo.newBuilder()
                .setExecutorId(ExecutorID.newBuilder().setValue(id))
                .setCommand(CommandInfo.newBuilder().setValue(executor)));
  }

  private static Resource cpus(double amount) {
    return Resource.newBuilder()
        .setName("cpus")
        .setType(Value.Type.SCALAR)
        .setScalar(Value.Scalar.newBuilder().setValue(amount))
        .build();
  }

  private void accept(OfferID id, TaskInfo.Builder... tasks) throws Exception {
    Call.Builder call = Call.newBuilder().setType(Call.Type.ACCEPT);
    Stream.of(tasks)
        .forEach(
            call.getAcceptBuilder()
                    .addOfferIds(id)
                    .addOperationsBuilder()
                    .setType(Offer.Operation.Type.LAUNCH)
                    .getLaunchBuilder()
                ::addTaskInfos);
    send(call);
  }

  private void send(Call.Builder call) throws Exception {
    HttpRequest request =
        post(
                cluster.address(),
                "/api/v1/scheduler",
                Exchange.PROTOBUF,
                call.setFrameworkId(offer.getFrameworkId()).build().toByteArray())
            .header("Mesos-Stream-Id", streamId)
            .build();
    assertThat(http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode())
        .isEqualTo(202);
  }

  private Event next(Event.Type type) throws IOException {
    Event event = Event.parseFrom(RecordIo.read(events));
    return event.getType() == type ? event : next(type);
  }

  private static HttpRequest.Builder post(String server, String path, String type, byte[] body) {
    return HttpRequest.newBuilder(URI.create("http://" + server + path))
        .header("Content-Type", type)
        .header("Accept", type)
        .POST(HttpRequest.BodyPublishers.ofByteArray(body));
  }

  private HttpResponse<String> get(String server, String path) throws Exception {
    return http.send(
        HttpRequest.newBuilder(URI.create("http://" + server + path)).build(),
        HttpResponse.BodyHandlers.ofString(ISO_8859_1));
  }

  private JsonNode json(String server, String path) throws Exception {
    return JSON.readTree(get(server, path).body());
  }

  private static String recorded(String name) throws IOException {
    return Files.readString(RECORDINGS.resolve(name), ISO_8859_1);
  }
}
