package mtool.cli.logs;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import mtool.cli.cluster.AgentState;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Background;
import mtool.cli.failure.Failure;
import mtool.cli.sandbox.Sandbox;
import mtool.cli.sandbox.SandboxLocator;
import mtool.cli.term.Channel;
import mtool.cli.term.Colour;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;
import mtool.common.TimeIndex;
import org.jspecify.annotations.Nullable;

/** Opens a task's logs: finds the files, works out where to start, and picks how to print. */
public final class LogOpener {
  final Terminal terminal;
  final LogOptions options;
  final LinePrinter printer;

  private final Cluster cluster;
  private final SandboxLocator locator;
  private final Set<String> remarked = ConcurrentHashMap.newKeySet();

  private volatile @Nullable Failure firstFailure;

  /** With {@code prefixed}, each line is printed behind its task's id. */
  public LogOpener(Cluster cluster, Terminal terminal, LogOptions options, boolean prefixed) {
    this.cluster = cluster;
    this.terminal = terminal;
    this.options = options;
    this.printer = new LinePrinter(terminal, options, prefixed);
    this.locator = new SandboxLocator(cluster, terminal, options.follow());
  }

  /** The exit code of the first failure that was reported, or 0. */
  public int exitCode() {
    Failure failure = firstFailure;
    return failure == null ? 0 : failure.exit.code;
  }

  boolean isAgentUp(Task task) {
    try {
      cluster.agent(task.agentId()).stateSince(System.nanoTime());
      return true;
    } catch (Failure _) {
      return false;
    }
  }

  /** A task that the master has declared dead writes on until its executor has stopped it. */
  boolean mayStillWrite(Task task) {
    if (!task.isTerminal() || !task.last().container().isEmpty() || task.container().isEmpty()) {
      return false;
    }
    try {
      AgentState.Run run =
          cluster
              .agent(task.agentId())
              .stateSince(System.nanoTime() - TimeUnit.SECONDS.toNanos(1))
              .find(task);
      return run != null && !run.ended();
    } catch (Failure _) {
      return false;
    }
  }

  /** Names a failure of one task, so that the others can go on. */
  synchronized void report(String taskId, Failure failure) {
    terminal.remark(
        failure.getMessage().contains(taskId)
            ? failure.getMessage()
            : taskId + ": " + failure.getMessage());
    if (firstFailure == null) {
      firstFailure = failure;
    }
  }

  List<LogStream> open(Task task) {
    return open(task, options.lines());
  }

  List<LogStream> open(Task task, @Nullable Long lines) {
    String file = options.file();
    ToLongFunction<String> likelyEnd =
        lines != null && file == null && task.isTerminal()
            ? locator.guessSizes(task, options.streams())
            : _ -> 0;
    List<Snapshot> logs =
        locator.in(
            task,
            found -> {
              // A download that waits for its turn in a merge would hold on to its connection.
              Sandbox sandbox = options.needsTimes() ? new Sandbox(found.folder(), false) : found;
              return file != null
                  ? List.of(Snapshot.ofFile(sandbox, file))
                  : Snapshot.ofStreams(
                      sandbox, options.streams(), likelyEnd, missing -> report(task.id(), missing));
            });
    List<Background<LogStream>> opening = new ArrayList<>();
    for (Snapshot log : logs) {
      Channel channel =
          file == null && options.streams().size() > 1 && log.name().equals("stderr")
              ? Channel.ERR
              : Channel.OUT;
      String prefix =
          terminal.paint(channel, Colour.of(task.id()), Text.safe(task.id()) + " |") + " ";
      opening.add(
          Background.start(
              () ->
                  open(
                      log,
                      new Source(
                          task.id(),
                          task.name(),
                          file != null ? file : log.name(),
                          prefix,
                          channel,
                          task.isUnderOurExecutor()),
                      lines,
                      !task.isTerminal())));
    }
    List<LogStream> streams = new ArrayList<>();
    for (Background<LogStream> stream : opening) {
      streams.add(stream.get());
    }
    return streams;
  }

  LogStream open(Snapshot log, Source source, @Nullable Long lines, boolean live) {
    Consumer<String> remark =
        text -> terminal.remark(source.task().isEmpty() ? text : source.task() + ": " + text);
    if (lines == null && log.related.stream().anyMatch(entry -> entry.name().endsWith(".gz"))) {
      remark.accept(
          "older parts of "
              + log.name()
              + " are compressed and are left out; 'mtool cp' fetches them");
    }
    Position start = log.start();
    Position end = log.end();
    LineTimes times = LineTimes.UNKNOWN;
    if (options.needsTimes()) {
      String lack =
          options.file() != null
              ? "only stdout and stderr have a time index"
              : "it has no time index, which only mtool-executor keeps";
      try {
        IndexedTimes index = IndexedTimes.of(log, live, remark);
        if (index != null) {
          Position from = options.since() == null ? start : index.since(options.since());
          end = options.until() == null || options.follow() ? end : index.until(options.until());
          start = from;
          times = index;
          lack = "";
        }
      } catch (TimeIndex.UnusableException e) {
        lack = "the time index of " + log.name() + " " + e.getMessage();
      }
      times = lack.isEmpty() ? times : withoutIndex(log, source, lack, remark);
    }
    start = lines == null ? start : Tail.lastLines(log, start, end, lines, options.filter());
    return new LogStream(
        log, start, end, new LineSplitter(source, options, times, printer), remark);
  }

  /** What was there already gets no time, since any would be invented. */
  private LineTimes withoutIndex(
      Snapshot log, Source source, String lack, Consumer<String> remark) {
    boolean onArrival = options.follow() && options.timestamps();
    if (remarked.add(source.task() + lack)) {
      remark.accept(
          lack
              + ", so "
              + (options.since() != null || options.until() != null
                  ? "its lines cannot be cut by time"
                  : "when its lines were written is not known")
              + (onArrival ? "; new lines are stamped as they arrive here" : ""));
    }
    long known = log.size(0);
    return (generation, offset) ->
        onArrival && (generation > 0 || (generation == 0 && offset >= known))
            ? System.currentTimeMillis()
            : 0;
  }
}
