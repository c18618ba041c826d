package mtool.cli.why;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Master;
import mtool.cli.cluster.OperatorApi;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Background;
import mtool.cli.failure.Failure;
import mtool.cli.logs.DaemonLog;
import mtool.cli.logs.IndexedTimes;
import mtool.cli.logs.LogOptions;
import mtool.cli.logs.Snapshot;
import mtool.cli.net.StatusFailure;
import mtool.cli.sandbox.Missing;
import mtool.cli.sandbox.Sandbox;
import mtool.cli.sandbox.SandboxLocator;
import mtool.cli.term.Terminal;
import mtool.common.EndCause;
import mtool.common.StatusLabels;

/** Asks every source at once, and takes what has come by one deadline. */
public final class Gatherer {
  private static final Duration PATIENCE = Duration.ofMillis(4500);

  /** How long the agent's v1 API is waited for, before the master is asked for far more. */
  private static final Duration AGENT_FIRST = Duration.ofSeconds(2);

  private final Cluster cluster;
  private final SandboxLocator locator;
  private final long deadline = System.nanoTime() + PATIENCE.toNanos();

  /** The clock starts now. */
  public Gatherer(Cluster cluster, Terminal terminal) {
    this.cluster = cluster;
    this.locator = new SandboxLocator(cluster, terminal.withoutRemarks(), false);
  }

  /** Looks for a task that the master refused, and so never listed. */
  public Optional<Task> refusal(String typed) {
    return inTime(
            Background.start(() -> LogSearch.refusal(DaemonLog.ofMaster(cluster.master), typed)))
        .flatMap(found -> found);
  }

  /** The result, unless the work failed or is late. */
  public <T> Optional<T> inTime(Background<T> work) {
    return work.resultBy(deadline);
  }

  /** Asks for the statuses with their messages, of every task that has this one's name. */
  public Background<List<Task>> wholeStatuses(Task task) {
    Predicate<Task> namesake =
        other -> other.name().equals(task.name()) && other.frameworkId().equals(task.frameworkId());
    Background<List<Task>> agents =
        Background.start(() -> OperatorApi.tasks(cluster.agent(task.agentId()).server, namesake));
    return Background.start(
        () -> {
          return agents
              .resultBy(System.nanoTime() + AGENT_FIRST.toNanos())
              .filter(found -> whole(task, found).isPresent())
              .orElseGet(() -> OperatorApi.tasks(cluster.master.server, namesake));
        });
  }

  /** All that can be had. */
  public Evidence gather(Task task, Background<List<Task>> wholeStatuses) {
    Inquiry inquiry = new Inquiry(task, wholeStatuses);
    EndCause given = EndCause.of(task.last().labels().get(StatusLabels.CAUSE));
    boolean explained =
        task.state().matches("TASK_(RUNNING|FINISHED|KILLING)")
            || (given != null && given != EndCause.KILLED && given != EndCause.SHUTDOWN);
    if (!explained) {
      inquiry.ask(
          "the agent's log",
          () ->
              inquiry.logs.put(
                  Log.AGENT,
                  LogSearch.onAgent(DaemonLog.ofAgent(cluster.agent(task.agentId())), task)));
    }
    if (!explained && !task.state().equals("TASK_FAILED")) {
      inquiry.ask(
          "the master's log",
          () ->
              inquiry.logs.put(
                  Log.MASTER, LogSearch.onMaster(DaemonLog.ofMaster(cluster.master), task)));
    }
    if (task.state().equals("TASK_KILLED") && task.last().container().isEmpty()) {
      inquiry.ask(
          "its framework",
          () ->
              cluster
                  .master
                  .frameworks(task.frameworkId())
                  .forEach(framework -> inquiry.frameworkRemoved = framework.unregistered()));
    }
    if (task.state().equals("TASK_KILLED") && task.last().nested()) {
      inquiry.ask(
          "its group",
          () ->
              inquiry.siblings =
                  cluster.master.tasks(
                      Master.Query.all(task.frameworkId()),
                      other ->
                          other.container().equals(task.container())
                              && !other.id().equals(task.id())));
    }
    return inquiry.close();
  }

  /** Only what is cheap: the sandbox, and statuses that were asked for anyway. */
  public Evidence glance(Task task, Background<List<Task>> wholeStatuses) {
    return new Inquiry(task, wholeStatuses).close();
  }

  private static Optional<Task> whole(Task task, List<Task> candidates) {
    return candidates.stream()
        .filter(
            other ->
                other.runKey().equals(task.runKey())
                    && other.last().state().equals(task.last().state()))
        .findFirst();
  }

  /** The questions about one task that are under way, and their answers so far. */
  private final class Inquiry {
    final Map<Log, List<String>> logs = new ConcurrentHashMap<>();
    final Map<String, Background<Boolean>> questions = new LinkedHashMap<>();
    volatile Task task;
    volatile List<Task> siblings = List.of();
    volatile double frameworkRemoved;
    volatile double lastOutput;

    Inquiry(Task listed, Background<List<Task>> wholeStatuses) {
      task = listed;
      ask(
          "the v1 API",
          () ->
              whole(listed, wholeStatuses.get())
                  .ifPresent(found -> task = listed.withStatuses(found.statuses())));
      ask("the sandbox", () -> locator.in(listed, sandbox -> read(listed, sandbox)));
    }

    void ask(String source, Runnable question) {
      questions.put(
          source,
          Background.start(
              () -> {
                question.run();
                return true;
              }));
    }

    Evidence close() {
      List<String> looked = new ArrayList<>(List.of("the master's statuses"));
      List<String> unavailable = new ArrayList<>();
      questions.forEach(
          (source, answer) -> {
            try {
              if (answer.endsBy(deadline) && answer.get()) {
                looked.add(source);
              } else {
                unavailable.add(source + " (no answer in time)");
              }
            } catch (Failure failure) {
              unavailable.add(
                  source
                      + " ("
                      + switch (failure.exit) {
                        case REFUSED -> "not permitted";
                        case NO_FILE -> "not there";
                        case UNREACHABLE ->
                            failure instanceof StatusFailure ? "not served" : "unreachable";
                        default -> "unreadable";
                      }
                      + ")");
            }
          });
      return new Evidence(
          task, Map.copyOf(logs), siblings, frameworkRemoved, lastOutput, looked, unavailable);
    }

    private boolean read(Task listed, Sandbox sandbox) {
      List<Snapshot> streams =
          Snapshot.ofStreams(sandbox, LogOptions.BOTH.reversed(), _ -> 0, _ -> {});
      for (Snapshot log : streams) {
        logs.put(
            log.name().equals("stderr") ? Log.STDERR : Log.STDOUT, LogSearch.lastLines(log, ""));
      }
      lastOutput = IndexedTimes.lastWritten(streams) / 1e3;
      boolean ours = listed.isUnderOurExecutor();
      if (!listed.last().labels().containsKey(StatusLabels.CAUSE)
          && (ours ? listed.isTerminal() : !listed.folder().equals("."))) {
        Sandbox executors =
            new Sandbox(
                listed.folder().equals(".") ? sandbox.folder() : sandbox.folder().parent().parent(),
                false);
        try {
          logs.put(
              Log.EXECUTOR,
              LogSearch.lastLines(
                  Snapshot.ofFile(executors, ours ? "executor.log" : "stderr"), listed.id()));
        } catch (Missing _) {
          // The task's own files were read, which is what counts.
        }
      }
      return true;
    }
  }
}
