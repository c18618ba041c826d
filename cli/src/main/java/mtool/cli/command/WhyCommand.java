package mtool.cli.command;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Master;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Background;
import mtool.cli.find.Matches;
import mtool.cli.find.TaskFinder;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Terminal;
import mtool.cli.why.CrashLoop;
import mtool.cli.why.Evidence;
import mtool.cli.why.Gatherer;
import mtool.cli.why.Judge;
import mtool.cli.why.Report;
import mtool.cli.why.Verdict;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Say why a task ended, or is unwell.",
      "Given a name, it explains the newest failure even if a replacement is running. It exits 0"
          + " whatever happened to the task."
    })
final class WhyCommand extends ClusterCommand {
  private static final int FAILURES_JUDGED = 10;

  @Mixin OneTask which = new OneTask();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  int run(Cluster cluster, Terminal terminal) {
    TaskFinder finder = new TaskFinder(cluster, which.filters.resolve(cluster));
    Matches matches = finder.findAny(which.pattern);
    Gatherer gatherer = new Gatherer(cluster, terminal);
    Report report;
    if (matches.isEmpty()) {
      Evidence evidence =
          new Evidence(
              gatherer.refusal(which.pattern).orElseThrow(() -> finder.notFound(which.pattern)),
              Map.of(),
              List.of(),
              0,
              0,
              List.of("the master's log"),
              List.of());
      report = new Report(evidence, Judge.judge(evidence), "", null, "");
    } else {
      report = explain(cluster, gatherer, matches);
    }
    if (json) {
      JsonOut.print(terminal, report.toJson());
    } else {
      report.print(terminal);
    }
    return 0;
  }

  private Report explain(Cluster cluster, Gatherer gatherer, Matches matches) {
    Task task = which.previous ? matches.previous() : choose(matches);
    Background<List<Task>> statuses = gatherer.wholeStatuses(task);
    Background<Evidence> gathering = Background.start(() -> gatherer.gather(task, statuses));
    Map<String, Background<String>> hostnames = new HashMap<>();
    Consumer<Task> lookUp =
        each ->
            hostnames.computeIfAbsent(
                each.agentId(), id -> Background.start(() -> cluster.agent(id).entry.hostname()));
    lookUp.accept(task);

    List<Task> namesakes =
        !task.isFailure()
            ? List.of()
            : !matches.isById()
                ? matches.finished()
                : gatherer
                    .inTime(
                        Background.start(
                            () ->
                                cluster.master.tasks(
                                    Master.Query.all(task.frameworkId()),
                                    other -> other.name().equals(task.name()))))
                    .orElse(List.of());
    List<Task> failures = CrashLoop.recent(task, namesakes);
    failures.forEach(lookUp);
    List<Background<Verdict>> earlier =
        failures.stream()
            .filter(other -> !other.runKey().equals(task.runKey()))
            .limit(FAILURES_JUDGED - 1)
            .map(other -> Background.start(() -> Judge.judge(gatherer.glance(other, statuses))))
            .toList();

    Verdict verdict = Judge.judge(gathering.get());
    UnaryOperator<String> agentName =
        id -> gatherer.inTime(requireNonNull(hostnames.get(id))).orElse(id);
    CrashLoop loop =
        failures.size() < 2
            ? null
            : CrashLoop.of(
                failures,
                Stream.concat(Stream.of(verdict), earlier.stream().map(Background::get)).toList(),
                agentName);
    return new Report(
        gathering.get(), verdict, agentName.apply(task.agentId()), loop, now(task, matches));
  }

  /** The task that most needs explaining. */
  private static Task choose(Matches matches) {
    List<Task> running = matches.running().reversed();
    List<Task> finished = matches.finished();
    Optional<Task> failure =
        finished.stream().filter(Task::isFailure).findFirst().filter(_ -> !matches.isById());
    if (running.isEmpty()) {
      return finished.getFirst().state().equals("TASK_FINISHED")
          ? failure.orElse(finished.getFirst())
          : finished.getFirst();
    }
    return failure
        .or(() -> running.stream().filter(WhyCommand::isUnwell).findFirst())
        .orElse(running.getFirst());
  }

  private static boolean isUnwell(Task task) {
    return !task.state().equals("TASK_RUNNING") || Boolean.FALSE.equals(task.last().healthy());
  }

  private static String now(Task explained, Matches matches) {
    List<Task> others =
        matches.running().reversed().stream().filter(task -> !task.equals(explained)).toList();
    if (!others.isEmpty()) {
      Task shown =
          others.stream().filter(WhyCommand::isUnwell).findFirst().orElse(others.getFirst());
      return shown.id()
          + " is "
          + PsRow.of(shown).shownState()
          + (others.size() > 1 ? ", with " + (others.size() - 1) + " more not ended" : "");
    }
    return explained.isTerminal() && !matches.previous().equals(explained)
        ? "a later run, " + matches.previous().id() + ", " + Matches.ending(matches.previous())
        : "";
  }
}
