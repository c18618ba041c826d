package mtool.packaging;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.Function;
import java.util.stream.Stream;
import mtool.common.RecordIo;
import org.apache.mesos.v1.Protos.AgentID;
import org.apache.mesos.v1.Protos.ExecutorInfo;
import org.apache.mesos.v1.Protos.Filters;
import org.apache.mesos.v1.Protos.FrameworkID;
import org.apache.mesos.v1.Protos.FrameworkInfo;
import org.apache.mesos.v1.Protos.Offer;
import org.apache.mesos.v1.Protos.TaskID;
import org.apache.mesos.v1.Protos.TaskInfo;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.apache.mesos.v1.scheduler.Protos.Call;
import org.apache.mesos.v1.scheduler.Protos.Event;

/** A bare scheduler, which launches what a test tells it to and acknowledges every update. */
final class TestFramework implements AutoCloseable {
  final Updates updates = new Updates();

  /** When the last ACCEPT was sent, by {@link System#nanoTime}. */
  long acceptedAt;

  private final URI endpoint;
  private final String streamId;
  private final FrameworkID id;
  private final BlockingDeque<Offer> offers = new LinkedBlockingDeque<>();

  TestFramework(TestCluster cluster) throws Exception {
    endpoint = URI.create("http://" + cluster.address() + "/api/v1/scheduler");
    FrameworkInfo.Builder info =
        FrameworkInfo.newBuilder()
            .setName("test")
            .setUser(System.getProperty("user.name"))
            .setCheckpoint(true);
    info.addCapabilitiesBuilder().setType(FrameworkInfo.Capability.Type.TASK_KILLING_STATE);
    Call subscribe =
        Call.newBuilder()
            .setType(Call.Type.SUBSCRIBE)
            .setSubscribe(Call.Subscribe.newBuilder().setFrameworkInfo(info))
            .build();
    HttpResponse<InputStream> reply =
        TestCluster.HTTP.send(
            request(subscribe).build(), HttpResponse.BodyHandlers.ofInputStream());
    streamId = reply.headers().firstValue("Mesos-Stream-Id").orElseThrow();
    id = Event.parseFrom(RecordIo.read(reply.body())).getSubscribed().getFrameworkId();
    Thread.ofPlatform().daemon().start(() -> listen(reply.body()));
  }

  void launch(TaskInfo.Builder... tasks) throws Exception {
    accept(
        agent -> {
          Offer.Operation.Builder operation =
              Offer.Operation.newBuilder().setType(Offer.Operation.Type.LAUNCH);
          Stream.of(tasks)
              .forEach(task -> operation.getLaunchBuilder().addTaskInfos(task.setAgentId(agent)));
          return operation;
        });
  }

  void launchGroup(ExecutorInfo.Builder executor, TaskInfo.Builder... tasks) throws Exception {
    accept(
        agent -> {
          Offer.Operation.Builder operation =
              Offer.Operation.newBuilder().setType(Offer.Operation.Type.LAUNCH_GROUP);
          operation.getLaunchGroupBuilder().setExecutor(executor.setFrameworkId(id));
          Stream.of(tasks)
              .forEach(
                  task ->
                      operation
                          .getLaunchGroupBuilder()
                          .getTaskGroupBuilder()
                          .addTasks(task.setAgentId(agent)));
          return operation;
        });
  }

  void kill(String task) throws Exception {
    send(
        Call.newBuilder()
            .setType(Call.Type.KILL)
            .setKill(Call.Kill.newBuilder().setTaskId(TaskID.newBuilder().setValue(task))));
  }

  /** Waits until an offer that holds most of the agent is at hand. */
  void awaitOffer() throws Exception {
    Child.await(
        "an offer",
        () ->
            offers.stream()
                    .flatMap(offer -> offer.getResourcesList().stream())
                    .filter(resource -> resource.getName().equals("cpus"))
                    .mapToDouble(resource -> resource.getScalar().getValue())
                    .sum()
                > 3);
  }

  @Override
  public void close() throws IOException {
    try {
      send(Call.newBuilder().setType(Call.Type.TEARDOWN));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void accept(Function<AgentID, Offer.Operation.Builder> operation) throws Exception {
    awaitOffer();
    List<Offer> held = new ArrayList<>();
    offers.drainTo(held);
    Call.Accept.Builder accept =
        Call.Accept.newBuilder()
            .addOperations(operation.apply(held.getFirst().getAgentId()))
            .setFilters(Filters.newBuilder().setRefuseSeconds(0));
    held.forEach(offer -> accept.addOfferIds(offer.getId()));
    acceptedAt = System.nanoTime();
    send(Call.newBuilder().setType(Call.Type.ACCEPT).setAccept(accept));
  }

  private void listen(InputStream events) {
    // The cluster repeats an update whose acknowledgement is still on its way.
    Set<ByteString> seen = new HashSet<>();
    try {
      for (byte[] frame = RecordIo.read(events); frame != null; frame = RecordIo.read(events)) {
        Event event = Event.parseFrom(frame);
        offers.addAll(event.getOffers().getOffersList());
        offers.removeIf(offer -> offer.getId().equals(event.getRescind().getOfferId()));
        TaskStatus status = event.getUpdate().getStatus();
        if (event.hasUpdate() && (!status.hasUuid() || seen.add(status.getUuid()))) {
          updates.add(status);
        }
        if (status.hasUuid()) {
          send(
              Call.newBuilder()
                  .setType(Call.Type.ACKNOWLEDGE)
                  .setAcknowledge(
                      Call.Acknowledge.newBuilder()
                          .setAgentId(status.getAgentId())
                          .setTaskId(status.getTaskId())
                          .setUuid(status.getUuid())));
        }
      }
    } catch (IOException | InterruptedException _) {
      // Torn down.
    }
  }

  private void send(Call.Builder call) throws IOException, InterruptedException {
    HttpResponse<String> reply =
        TestCluster.HTTP.send(
            request(call.setFrameworkId(id).build()).header("Mesos-Stream-Id", streamId).build(),
            HttpResponse.BodyHandlers.ofString());
    if (reply.statusCode() != 202) {
      throw new IOException(reply.body());
    }
  }

  private HttpRequest.Builder request(Call call) {
    return HttpRequest.newBuilder(endpoint)
        .header("Content-Type", "application/x-protobuf")
        .header("Accept", "application/x-protobuf")
        .POST(HttpRequest.BodyPublishers.ofByteArray(call.toByteArray()));
  }
}
