package mtool.cli.run;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.mesos.v1.Protos.AgentID;
import org.apache.mesos.v1.Protos.CommandInfo;
import org.apache.mesos.v1.Protos.TaskID;
import org.apache.mesos.v1.Protos.TaskInfo;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that describe the work, and the job that they make. */
public final class JobOptions {
  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Names the run and its tasks. Default: the program's name and a random word.")
  private @Nullable String name;

  @Option(
      names = "--executor",
      paramLabel = "URI",
      description =
          "Run under mtool-executor: its archive's URL or path, or an installed one's path. It is"
              + " the agent that fetches it, so a path is a path on the agent. Default: the"
              + " built-in executor.")
  private @Nullable String executor;

  @Option(names = "--cpus", paramLabel = "N", description = "Default: 0.1.")
  private String cpus = "0.1";

  @Option(
      names = "--mem",
      paramLabel = "SIZE",
      description = "Such as 512 (MB) or 2G. Default: 128.")
  private String mem = "128";

  @Parameters(
      paramLabel = "COMMAND",
      arity = "1..*",
      description = "The program and its arguments, after --. No shell is involved.")
  private List<String> command = new ArrayList<>();

  public Job toJob() {
    String id = HexFormat.of().toHexDigits(new SecureRandom().nextLong(), 6);
    String runName = name != null ? name : command.getFirst().replaceFirst(".*/", "") + "-" + id;
    TaskInfo.Builder task =
        TaskInfo.newBuilder()
            .setName(runName)
            .setTaskId(TaskID.newBuilder().setValue(runName.replaceAll("[^\\w.-]", "_")))
            .setAgentId(AgentID.newBuilder().setValue(""))
            .addResources(Amounts.number("cpus", cpus))
            .addResources(Amounts.megabytes("mem", mem))
            .setCommand(
                CommandInfo.newBuilder()
                    .setShell(false)
                    .setValue(command.getFirst())
                    .addAllArguments(command));
    if (executor != null) {
      new OurExecutor(executor).adopt(task);
    }
    return new Job(
        runName,
        id,
        List.of(task.build()),
        null,
        1,
        0,
        "*",
        System.getProperty("user.name"),
        List.of(),
        Duration.ofMinutes(1),
        Duration.ZERO);
  }
}
