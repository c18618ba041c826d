package mtool.cli.command;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import mtool.cli.run.TaskRequest;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that describe a task. With a task file, they change what the file says. */
final class TaskOptions {
  @Option(names = "--cpus", paramLabel = "N", description = "Default: 0.1.")
  private @Nullable String cpus;

  @Option(
      names = "--mem",
      paramLabel = "SIZE",
      description = "Such as 512 (MB) or 2G. Default: 128.")
  private @Nullable String mem;

  @Option(names = "--disk", paramLabel = "SIZE", description = "Such as 512 (MB) or 2G.")
  private @Nullable String disk;

  @Option(names = "--gpus", paramLabel = "N", description = "Whole GPUs.")
  private @Nullable String gpus;

  @Option(
      names = "--ports",
      paramLabel = "N",
      description = "How many ports, given to the task as PORT0, PORT1...")
  private int ports;

  @Option(
      names = {"-e", "--env"},
      paramLabel = "NAME[=VALUE]",
      description = "A variable; without a value, your own. May be repeated.")
  private List<String> env = new ArrayList<>();

  @Option(
      names = "--env-file",
      paramLabel = "FILE",
      description = "Lines of NAME=VALUE. May be repeated.")
  private List<Path> envFiles = new ArrayList<>();

  @Option(
      names = "--uri",
      paramLabel = "URI",
      description = "For the agent to fetch into the sandbox. May be repeated.")
  private List<String> uris = new ArrayList<>();

  @Option(names = "--label", paramLabel = "KEY=VALUE", description = "May be repeated.")
  private List<String> labels = new ArrayList<>();

  @Option(
      names = "--user",
      paramLabel = "USER",
      description = "Run as this user of the agent. Default: your own user name.")
  @Nullable String user;

  @Option(
      names = "--image",
      paramLabel = "IMAGE",
      description = "A Docker image, run by the Mesos containerizer.")
  private @Nullable String image;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "Kill the task after this long (max_completion_time).")
  private @Nullable Duration timeout;

  TaskRequest request() {
    return new TaskRequest(
        cpus, mem, disk, gpus, ports, env, envFiles, uris, labels, user, image, timeout);
  }
}
