package mtool.cli.run;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mtool.cli.failure.Failure;
import mtool.common.StatusLabels;
import org.apache.mesos.v1.Protos.CommandInfo;
import org.apache.mesos.v1.Protos.ContainerInfo;
import org.apache.mesos.v1.Protos.Environment;
import org.apache.mesos.v1.Protos.Resource;
import org.apache.mesos.v1.Protos.TaskInfo;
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

  /** Works out the changes once, so that a file is read once however many tasks there are. */
  Consumer<TaskInfo.Builder> changes(Map<String, String> ownEnvironment) {
    if (ports < 0 || ports > 1000) {
      throw Failure.usage("--ports must be from 0 to 1000");
    } else if (timeout != null && timeout.isZero()) {
      throw Failure.usage("--timeout must be above 0; leave it out for none");
    }
    Map<String, String> variables = Variables.of(envFiles, env, ownEnvironment);
    return task -> {
      resources(task);
      command(
          task.hasExecutor()
              ? task.getExecutorBuilder().getCommandBuilder()
              : task.getCommandBuilder(),
          variables);
      labels.stream()
          .map(label -> (label.contains("=") ? label : label + "=").split("=", 2))
          .forEach(pair -> task.getLabelsBuilder().addLabels(StatusLabels.of(pair[0], pair[1])));
      if (ports > 0) {
        task.getLabelsBuilder()
            .addLabels(StatusLabels.of(Job.PORTS_LABEL, Integer.toString(ports)));
      }
      if (image != null) {
        (task.hasExecutor()
                ? task.getExecutorBuilder().getContainerBuilder()
                : task.getContainerBuilder())
            .setType(ContainerInfo.Type.MESOS)
            .getMesosBuilder()
            .getImageBuilder()
            .setType(org.apache.mesos.v1.Protos.Image.Type.DOCKER)
            .getDockerBuilder()
            .setName(image);
      }
      if (timeout != null) {
        task.getMaxCompletionTimeBuilder().setNanoseconds(timeout.toNanos());
      }
    };
  }

  private void resources(TaskInfo.Builder task) {
    List<Resource> given = new ArrayList<>();
    Set<String> filed =
        task.getResourcesList().stream().map(Resource::getName).collect(Collectors.toSet());
    if (cpus != null || !filed.contains("cpus")) {
      given.add(Amounts.number("cpus", Objects.requireNonNullElse(cpus, "0.1")));
    }
    if (mem != null || !filed.contains("mem")) {
      given.add(Amounts.megabytes("mem", Objects.requireNonNullElse(mem, "128")));
    }
    Optional.ofNullable(disk).ifPresent(typed -> given.add(Amounts.megabytes("disk", typed)));
    Optional.ofNullable(gpus).ifPresent(typed -> given.add(Amounts.number("gpus", typed)));
    List<Resource> kept =
        task.getResourcesList().stream()
            .filter(old -> given.stream().noneMatch(fresh -> fresh.getName().equals(old.getName())))
            .toList();
    task.clearResources()
        .addAllResources(
            Stream.concat(kept.stream(), given.stream())
                .filter(resource -> Pool.amount(resource) > 0)
                .toList());
  }

  private void command(CommandInfo.Builder command, Map<String, String> variables) {
    if (!variables.isEmpty()) {
      List<Environment.Variable> kept =
          command.getEnvironment().getVariablesList().stream()
              .filter(old -> !variables.containsKey(old.getName()))
              .toList();
      command.getEnvironmentBuilder().clearVariables().addAllVariables(kept);
      variables.forEach(
          (name, value) ->
              command.getEnvironmentBuilder().addVariablesBuilder().setName(name).setValue(value));
    }
    for (String uri : uris) {
      CommandInfo.URI.Builder added = command.addUrisBuilder().setValue(uri);
      // Otherwise the query would be part of the file's name.
      String name = uri.replaceFirst("\\?.*", "").replaceFirst(".*/", "");
      if (uri.matches("\\w+://.*\\?.*") && !name.isEmpty()) {
        added.setOutputFile(name);
      }
    }
    if (user != null) {
      command.setUser(user);
    }
  }
}
