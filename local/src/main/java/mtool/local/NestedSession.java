package mtool.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mtool.common.MessageJson;
import mtool.common.RecordIo;
import org.apache.mesos.v1.Protos.CommandInfo;
import org.apache.mesos.v1.Protos.TTYInfo;
import org.apache.mesos.v1.agent.Protos.ProcessIO;

/** A command that runs beside a task. Java cannot make a terminal, so util-linux's script does. */
final class NestedSession {
  /** Only a failed write shows that the client has gone. */
  private static final Duration HEARTBEAT = Duration.ofMillis(200);

  private final Process process;
  private final boolean hasTerminal;

  NestedSession(Path folder, Map<String, String> env, CommandInfo command, boolean hasTerminal)
      throws IOException {
    this.hasTerminal = hasTerminal;
    List<String> arguments =
        command.getShell()
            ? List.of("sh", "-c", command.getValue())
            : Stream.concat(
                    Stream.of(command.getValue()), command.getArgumentsList().stream().skip(1))
                .toList();
    ProcessBuilder builder =
        ExecutorProcess.inSandbox(
            folder,
            !hasTerminal
                ? arguments
                : List.of(
                    "script",
                    "-qefc",
                    "exec "
                        + arguments.stream()
                            .map(word -> "'" + word.replace("'", "'\\''") + "'")
                            .collect(Collectors.joining(" ")),
                    "/dev/null"));
    builder.environment().putAll(env);
    command
        .getEnvironment()
        .getVariablesList()
        .forEach(variable -> builder.environment().put(variable.getName(), variable.getValue()));
    process = builder.redirectInput(ProcessBuilder.Redirect.PIPE).start();
  }

  /** Streams the output to its end. If the client leaves first, the command is killed. */
  void serve(Exchange exchange) throws InterruptedException {
    exchange.raw.getResponseHeaders().set("Content-Type", "application/recordio");
    try {
      exchange.raw.sendResponseHeaders(200, 0);
      for (Thread pump :
          List.of(
              pump(process.getInputStream(), ProcessIO.Data.Type.STDOUT, exchange),
              pump(process.getErrorStream(), ProcessIO.Data.Type.STDERR, exchange))) {
        do {
          send(
              exchange,
              ProcessIO.newBuilder()
                  .setType(ProcessIO.Type.CONTROL)
                  .setControl(
                      ProcessIO.Control.newBuilder().setType(ProcessIO.Control.Type.HEARTBEAT)));
        } while (!pump.join(HEARTBEAT));
      }
    } catch (IOException _) {
      kill();
    }
  }

  void take(ProcessIO message) throws IOException, InterruptedException {
    if (message.hasData() && !message.getData().getData().isEmpty()) {
      message.getData().getData().writeTo(process.getOutputStream());
      process.getOutputStream().flush();
    } else if (message.hasData() && !hasTerminal) {
      process.getOutputStream().close();
    } else if (message.getControl().hasTtyInfo()) {
      for (ProcessHandle child : process.children().toList()) {
        new ProcessBuilder(
                Stream.concat(
                        Stream.of("/bin/stty", "-F", "/proc/" + child.pid() + "/fd/0"),
                        size(message.getControl().getTtyInfo()).stream())
                    .toList())
            .start()
            .waitFor();
      }
    }
  }

  /**
   * As wait gives it. Java tells of a signal only as a shell would, so that is how it is passed on.
   */
  int waitStatus() throws InterruptedException {
    return process.waitFor() << Byte.SIZE;
  }

  private void kill() {
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  private Thread pump(InputStream from, ProcessIO.Data.Type type, Exchange exchange) {
    return Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              byte[] buffer = new byte[1 << 16];
              try {
                for (int length = from.read(buffer); length >= 0; length = from.read(buffer)) {
                  send(
                      exchange,
                      ProcessIO.newBuilder()
                          .setType(ProcessIO.Type.DATA)
                          .setData(
                              ProcessIO.Data.newBuilder()
                                  .setType(type)
                                  .setData(ByteString.copyFrom(buffer, 0, length))));
                }
              } catch (IOException _) {
                kill();
              }
            });
  }

  private synchronized void send(Exchange exchange, ProcessIO.Builder message) throws IOException {
    RecordIo.write(
        exchange.raw.getResponseBody(),
        exchange.header("Message-Accept").equals(Exchange.PROTOBUF)
            ? message.build().toByteArray()
            : MessageJson.print(message).getBytes(UTF_8));
  }

  private static List<String> size(TTYInfo window) {
    return List.of(
        "rows",
        Integer.toString(window.getWindowSize().getRows()),
        "cols",
        Integer.toString(window.getWindowSize().getColumns()));
  }
}
