package mtool.cli.exec;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import mtool.cli.model.ContainerId;
import mtool.cli.net.Reply;
import mtool.cli.net.Request;
import mtool.cli.net.Server;
import mtool.common.Durations;
import mtool.common.ExitStatus;
import mtool.common.RecordIo;
import org.apache.mesos.v1.Protos.CommandInfo;
import org.apache.mesos.v1.Protos.ContainerID;
import org.apache.mesos.v1.Protos.ContainerInfo;
import org.apache.mesos.v1.Protos.TTYInfo;
import org.apache.mesos.v1.agent.Protos.Call;
import org.apache.mesos.v1.agent.Protos.ProcessIO;
import org.apache.mesos.v1.agent.Protos.Response;

/** The agent's calls about one new container, nested in a task's. None is ever sent twice. */
@SuppressWarnings(
    "deprecation") // The calls that take the place of the nested ones came only with Mesos 1.5.
final class ContainerCalls {
  private static final String PROTOBUF = "application/x-protobuf";

  /** Mesos sends a heartbeat every 30 s, unless its agent is told otherwise. */
  private static final Duration SILENCE = Duration.ofMinutes(10);

  private final Server agent;
  private final ContainerID id;

  ContainerCalls(Server agent, ContainerId parent) {
    this.agent = agent;
    this.id = message(new ContainerId("mtool-exec-" + UUID.randomUUID(), Optional.of(parent)));
  }

  /** Runs the command, and reads its output to the end. Losing this connection kills it. */
  void launch(
      CommandInfo command,
      Optional<TTYInfo> window,
      Runnable started,
      Consumer<ProcessIO.Data> output) {
    Call.Builder call = Call.newBuilder().setType(Call.Type.LAUNCH_NESTED_CONTAINER_SESSION);
    Call.LaunchNestedContainerSession.Builder session =
        call.getLaunchNestedContainerSessionBuilder().setContainerId(id).setCommand(command);
    window.ifPresent(
        size -> session.getContainerBuilder().setType(ContainerInfo.Type.MESOS).setTtyInfo(size));
    agent.send(
        post(call)
            .withHeader("Accept", "application/recordio")
            .withHeader("Message-Accept", PROTOBUF)
            .silentFor(SILENCE),
        reply -> {
          started.run();
          InputStream stream = new BufferedInputStream(reply.body());
          for (byte[] frame = RecordIo.read(stream); frame != null; frame = RecordIo.read(stream)) {
            Optional.of(ProcessIO.parseFrom(frame))
                .filter(ProcessIO::hasData)
                .map(ProcessIO::getData)
                .ifPresent(output);
          }
          return true;
        });
  }

  /** Sends messages until there is none. */
  void attachInput(Supplier<Optional<ProcessIO>> messages) {
    agent.send(
        Request.stream(
                "/api/v1",
                PROTOBUF,
                out -> {
                  write(
                      out,
                      Call.AttachContainerInput.newBuilder()
                          .setType(Call.AttachContainerInput.Type.CONTAINER_ID)
                          .setContainerId(id));
                  for (Optional<ProcessIO> next = messages.get();
                      next.isPresent();
                      next = messages.get()) {
                    write(
                        out,
                        Call.AttachContainerInput.newBuilder()
                            .setType(Call.AttachContainerInput.Type.PROCESS_IO)
                            .setProcessIo(next.get()));
                  }
                })
            .silentFor(Durations.LONGEST.dividedBy(1000)),
        Reply::status);
  }

  Optional<ExitStatus> await() {
    Response.WaitNestedContainer ended =
        agent.send(
            post(Call.newBuilder()
                    .setType(Call.Type.WAIT_NESTED_CONTAINER)
                    .setWaitNestedContainer(
                        Call.WaitNestedContainer.newBuilder().setContainerId(id)))
                .silentFor(SILENCE),
            reply -> Response.parseFrom(reply.body()).getWaitNestedContainer());
    return ended.hasExitStatus()
        ? Optional.of(ExitStatus.ofWaitStatus(ended.getExitStatus()))
        : Optional.empty();
  }

  /** Otherwise its folder would stay in the task's sandbox. */
  void remove() {
    agent.send(
        post(
            Call.newBuilder()
                .setType(Call.Type.REMOVE_NESTED_CONTAINER)
                .setRemoveNestedContainer(
                    Call.RemoveNestedContainer.newBuilder().setContainerId(id))),
        Reply::status);
  }

  private static void write(OutputStream out, Call.AttachContainerInput.Builder input)
      throws IOException {
    RecordIo.write(
        out,
        Call.newBuilder()
            .setType(Call.Type.ATTACH_CONTAINER_INPUT)
            .setAttachContainerInput(input)
            .build()
            .toByteArray());
  }

  private static Request post(Call.Builder call) {
    return Request.post("/api/v1", PROTOBUF, call.build().toByteArray());
  }

  private static ContainerID message(ContainerId id) {
    ContainerID.Builder message = ContainerID.newBuilder().setValue(id.value());
    id.parent().map(ContainerCalls::message).ifPresent(message::setParent);
    return message.build();
  }
}
