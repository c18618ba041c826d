package mtool.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import mtool.cli.failure.Failure;
import mtool.cli.term.Text;
import org.apache.mesos.v1.Protos.AgentID;
import org.apache.mesos.v1.Protos.CommandInfo;
import org.apache.mesos.v1.Protos.ExecutorID;
import org.apache.mesos.v1.Protos.ExecutorInfo;
import org.apache.mesos.v1.Protos.TaskID;
import org.apache.mesos.v1.Protos.TaskInfo;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that describe the work, and the job that they make. */
public final class JobOptions {
  private static final int MOST_INSTANCES = 5000;
  private static final int LONGEST_NAME = 70;

  @Parameters(
      paramLabel = "COMMAND",
      arity = "0..*",
      description = "The program and its arguments, after --. No shell is involved.")
  private List<String> command = new ArrayList<>();

  @Option(
      names = "--task",
      paramLabel = "FILE",
      description = "In place of COMMAND: a TaskInfo in JSON, as mesos-execute takes it.")
  private @Nullable String taskFile;

  @Option(
      names = "--task-group",
      paramLabel = "FILE",
      description = "In place of COMMAND: a TaskGroupInfo in JSON.")
  private @Nullable String groupFile;

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description =
          "Names the run and its task. Default: the file's, or the program's and a random word.")
  private @Nullable String name;

  @Option(
      names = "--executor",
      paramLabel = "URI",
      description =
          "Run under mtool-executor: its archive's URL or path, or an installed one's path. It is"
              + " the agent that fetches it, so a path is a path on the agent. Default: the"
              + " built-in executor.")
  private @Nullable String executor;

  @Mixin private TaskOptions task = new TaskOptions();

  @Option(names = "--role", paramLabel = "ROLE", description = "Default: *.")
  private String role = "*";

  @Option(
      names = "--on",
      paramLabel = "WHERE",
      description =
          "A HOST, or ATTRIBUTE=VALUE. If repeated: any of the hosts, and all of the attributes.")
  private List<String> constraints = new ArrayList<>();

  @Option(
      names = {"-n", "--count"},
      paramLabel = "COUNT",
      description = "How many instances. Each has its index, from 0, in MTOOL_INDEX.")
  private int count = 1;

  @Option(
      names = "--retries",
      paramLabel = "N",
      description = "How often to relaunch an instance that the cluster lost. Default: 0.")
  private int retries;

  @Option(
      names = "--offer-timeout",
      paramLabel = "DURATION",
      description = "How long to wait for an offer that fits. Default: 1m.")
  private Duration offerTimeout = Duration.ofMinutes(1);

  @Option(
      names = "--failover-timeout",
      paramLabel = "DURATION",
      description = "How long the job outlives its client. Default: 7d.")
  private Duration failoverTimeout = Duration.ofDays(7);

  /** A group's JSON has no place for an executor, so its tasks keep what one would take over. */
  public JsonNode toJson(Map<String, String> ownEnvironment) {
    Job job = toJob(ownEnvironment, executor);
    return (groupFile == null || executor == null ? job : toJob(ownEnvironment, null)).toJson();
  }

  public Job toJob(Map<String, String> ownEnvironment) {
    return toJob(ownEnvironment, executor);
  }

  private Job toJob(Map<String, String> ownEnvironment, @Nullable String executor) {
    if (Stream.of(!command.isEmpty(), taskFile != null, groupFile != null)
            .filter(given -> given)
            .count()
        != 1) {
      throw Failure.usage(
          "give one thing to run: a command after --, or --task FILE, or --task-group FILE");
    } else if (count < 1 || count > MOST_INSTANCES || retries < 0) {
      throw Failure.usage(
          retries < 0 ? "--retries must be 0 or more" : "-n must be from 1 to " + MOST_INSTANCES);
    }
    String id = HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 6);
    List<TaskInfo.Builder> tasks =
        taskFile != null
            ? TaskFile.read(taskFile, false)
            : groupFile != null ? TaskFile.read(groupFile, true) : List.of(ofCommand(id));
    String runName = (name != null ? name : tasks.getFirst().getName()).strip();
    if (runName.isEmpty()
        || runName.getBytes(UTF_8).length > LONGEST_NAME
        || !Text.safe(runName).equals(runName)) {
      throw Failure.usage(
          "a run's name must be 1 to "
              + LONGEST_NAME
              + " bytes of printable text; give one with --name");
    }
    if (name != null && groupFile == null) {
      tasks.getFirst().setName(runName).getTaskIdBuilder().setValue(runName);
    }
    tasks.forEach(each -> each.getTaskIdBuilder().setValue(idSafe(each.getTaskId().getValue())));
    if (tasks.stream().map(TaskInfo.Builder::getTaskId).distinct().count() < tasks.size()) {
      throw Failure.usage(groupFile + " has two tasks with one id");
    }
    tasks.forEach(task.changes(ownEnvironment));
    ExecutorInfo groupExecutor = null;
    if (groupFile != null) {
      groupExecutor =
          executor != null
              ? new OurExecutor(executor).forGroup(idSafe(runName), tasks)
              : defaultExecutor(idSafe(runName));
    } else if (executor != null && tasks.getFirst().hasExecutor()) {
      throw Failure.usage(taskFile + " names an executor already; leave out --executor");
    } else if (executor != null) {
      new OurExecutor(executor).adopt(tasks.getFirst());
    }
    return new Job(
        runName,
        id,
        tasks.stream().map(TaskInfo.Builder::build).toList(),
        groupExecutor,
        count,
        retries,
        role,
        Objects.requireNonNullElse(task.user, System.getProperty("user.name")),
        constraints,
        offerTimeout,
        failoverTimeout);
  }

  private TaskInfo.Builder ofCommand(String id) {
    String program = idSafe(command.getFirst().replaceFirst(".*/", ""));
    String generated = program.substring(0, Math.min(program.length(), 40)) + "-" + id;
    return TaskInfo.newBuilder()
        .setName(generated)
        .setTaskId(TaskID.newBuilder().setValue(generated))
        .setAgentId(AgentID.newBuilder().setValue(""))
        .setCommand(
            CommandInfo.newBuilder()
                .setShell(false)
                .setValue(command.getFirst())
                .addAllArguments(command));
  }

  private static ExecutorInfo defaultExecutor(String id) {
    return ExecutorInfo.newBuilder()
        .setType(ExecutorInfo.Type.DEFAULT)
        .setExecutorId(ExecutorID.newBuilder().setValue(id))
        .addResources(Amounts.scalar("cpus", 0.1))
        .addResources(Amounts.scalar("mem", 32))
        .addResources(Amounts.scalar("disk", 32))
        .build();
  }

  /** An id becomes a folder's name on the agent, where a colon would keep Java from starting. */
  private static String idSafe(String text) {
    return text.replaceAll("[^\\w.-]|^[.-]", "_");
  }
}
