package mtool.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mtool.cli.cluster.Agent;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.OperatorApi;
import mtool.cli.cluster.Status;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Background;
import mtool.cli.failure.Failure;
import mtool.cli.find.Matches;
import mtool.cli.sandbox.SandboxLocator;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Sheet;
import mtool.cli.term.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Show all that is known of a task: statuses, labels, resources, agent and sandbox.")
final class InspectCommand extends ClusterCommand {
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  @Mixin OneTask which = new OneTask();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  int run(Cluster cluster, Terminal terminal) {
    Task task = which.find(cluster, terminal);
    long end = System.nanoTime() + PATIENCE.toNanos();
    Background<Agent> asking = Background.start(() -> cluster.agent(task.agentId()));
    Background<String> folder =
        Background.start(
            () ->
                new SandboxLocator(cluster, terminal, false)
                    .own(asking.get(), task)
                    .map(sandbox -> sandbox.folder().path())
                    .orElse(""));
    Background<List<Task>> fuller =
        Background.start(
            () ->
                OperatorApi.tasks(
                    asking.get().server, other -> other.runKey().equals(task.runKey())));
    String hostname =
        ifKnown(asking, end, terminal::debug).map(agent -> agent.entry.hostname()).orElse("");
    String sandbox =
        ifKnown(folder, end, why -> terminal.remark("the sandbox's path is not known: " + why))
            .orElse("");
    List<Status> statuses =
        ifKnown(fuller, end, terminal::debug)
            .flatMap(tasks -> tasks.stream().findFirst())
            .map(Task::statuses)
            .filter(
                whole -> !whole.isEmpty() && whole.getLast().state().equals(task.last().state()))
            .orElse(task.statuses());
    if (json) {
      ObjectNode object =
          PsRow.of(task)
              .toJson(JsonOut.orNull(hostname))
              .put("executor_id", task.executorId())
              .put("container_id", JsonOut.orNull(task.container()))
              .put("role", JsonOut.orNull(task.role()))
              .put("sandbox", JsonOut.orNull(sandbox));
      object.set("resources", task.resources().toJson());
      object.set("labels", JsonOut.object(task.labels()));
      object.putArray("statuses").addAll(statuses.stream().map(Status::toJson).toList());
      JsonOut.print(terminal, object);
      return 0;
    }
    new Sheet(terminal, 11)
        .row("Task", task.id())
        .row("Name", task.name())
        .row("State", task.isTerminal() ? Matches.ending(task) : PsRow.of(task).shownState())
        .row("Framework", task.frameworkId())
        .row("Role", task.role())
        .row("Agent", (hostname + " " + task.agentId()).strip())
        .row("Executor", task.customExecutor().isEmpty() ? "built-in" : task.customExecutor())
        .row("Container", task.container())
        .row("Sandbox", sandbox)
        .row("Resources", task.resources().describe())
        .rows("Labels", pairs(task.labels()))
        .rows("Statuses", statuses.stream().map(InspectCommand::describe).toList())
        .rows("Reported", pairs(task.last().labels()));
    return 0;
  }

  private static <T> Optional<T> ifKnown(Background<T> work, long end, Consumer<String> whyNot) {
    try {
      if (work.endsBy(end)) {
        return Optional.of(work.get());
      }
      whyNot.accept("the agent did not answer in time");
    } catch (Failure failure) {
      whyNot.accept(failure.getMessage());
    }
    return Optional.empty();
  }

  private static List<String> pairs(Map<String, String> labels) {
    return labels.entrySet().stream()
        .map(label -> label.getKey() + "=" + label.getValue())
        .toList();
  }

  private static String describe(Status status) {
    String time =
        status.time() <= 0
            ? "(no time)"
            : DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss")
                .withZone(ZoneId.systemDefault())
                .format(Instant.ofEpochSecond((long) status.time()));
    return Stream.of(
            time,
            status.state().replace("TASK_", ""),
            status.healthy() == null ? "" : status.healthy() ? "healthy" : "unhealthy",
            status.reason(),
            status.message())
        .filter(part -> !part.isEmpty())
        .collect(Collectors.joining("  "));
  }
}
