package mtool.cli.command;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.find.FilterOptions;
import mtool.cli.find.Matches;
import mtool.cli.find.TaskFinder;
import mtool.cli.logs.Backlog;
import mtool.cli.logs.LogOpener;
import mtool.cli.logs.LogOptions;
import mtool.cli.logs.Watch;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Print a task's output, live or long dead.",
      "The task's stdout goes to stdout, and its stderr to stderr. With --stdout, --stderr or"
          + " --file, that one file goes to stdout."
    })
final class LogsCommand extends ClusterCommand {
  private static final double RECENT_SECONDS = 15 * 60;

  @Parameters(
      paramLabel = "TASK",
      arity = "1..*",
      description = "An id, a name, a Marathon app id, a glob, or part of one.")
  List<String> patterns = new ArrayList<>();

  @Mixin LineOptions lines = new LineOptions();

  @Option(names = "--stdout", description = "Only stdout.")
  boolean stdout;

  @Option(names = "--stderr", description = "Only stderr.")
  boolean stderr;

  @Option(names = "--file", paramLabel = "PATH", description = "Another file of the sandbox.")
  @Nullable String file;

  @Option(
      names = {"-p", "--previous"},
      description = "The newest match that has finished.")
  boolean previous;

  @Option(
      names = {"-a", "--all"},
      description = "Every match, running or finished.")
  boolean all;

  @Option(
      names = "--no-mesos",
      description = "Leave out what the fetcher and the built-in executors wrote.")
  boolean noMesos;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description =
          "Only lines from then on: 10m, 02:14, '2026-12-25 02:14' or ISO 8601. Takes every match"
              + " that was alive in the range.")
  @Nullable String since;

  @Option(names = "--until", paramLabel = "TIME", description = "Only lines from before then.")
  @Nullable String until;

  @Option(
      names = {"-t", "--timestamps"},
      description = "Put its time before each line, and merge all lines by time.")
  boolean timestamps;

  @Mixin FilterOptions filters = new FilterOptions();

  private @Nullable LogOptions options;

  @Override
  void check() {
    if (previous && all) {
      throw Failure.usage(
          "--previous and --all cannot be combined; --all includes the previous task");
    } else if (file != null && (stdout || stderr)) {
      throw Failure.usage("--file cannot be combined with --stdout or --stderr; give one of them");
    }
    List<String> streams =
        stdout == stderr ? LogOptions.BOTH : List.of(stdout ? "stdout" : "stderr");
    ZonedDateTime now =
        since == null && until == null ? null : ZonedDateTime.now(ZoneId.systemDefault());
    Instant from = since == null ? null : TimeArgument.parse("--since", since, requireNonNull(now));
    Instant to = until == null ? null : TimeArgument.parse("--until", until, requireNonNull(now));
    if (from != null && to != null && to.isBefore(from)) {
      throw Failure.usage(
          "--until ("
              + to
              + ") is before --since ("
              + from
              + "). Try --since 1h --until 30m, or --since 02:10 --until 02:20.");
    }
    boolean follow = lines.follow && (to == null || to.isAfter(Instant.now()));
    options =
        new LogOptions(
            streams,
            file,
            lines.lines,
            lines.filter(noMesos),
            lines.json,
            follow,
            timestamps,
            from,
            to);
  }

  @Override
  int run(Cluster cluster, Terminal terminal) {
    TaskFinder finder = new TaskFinder(cluster, filters.resolve(cluster));
    List<Matches> found = new ArrayList<>();
    Map<String, Task> tasks = new LinkedHashMap<>();
    int code = 0;
    for (String pattern : patterns) {
      try {
        Matches matches = finder.find(pattern);
        choose(matches, terminal).forEach(task -> tasks.put(task.runKey(), task));
        found.add(matches);
      } catch (Failure failure) {
        if (patterns.size() == 1 || failure.exit != Exit.NO_TASK) {
          throw failure;
        }
        terminal.remark(failure.getMessage());
        code = failure.exit.code;
      }
    }
    LogOpener opener = new LogOpener(cluster, terminal, requireNonNull(options), tasks.size() > 1);
    if (options.follow()) {
      new Watch(cluster, opener, found, !previous).follow(List.copyOf(tasks.values()));
    } else {
      Backlog.print(opener, List.copyOf(tasks.values()));
    }
    return code != 0 ? code : opener.exitCode();
  }

  private List<Task> choose(Matches matches, Terminal terminal) {
    if (!previous && (since != null || until != null)) {
      List<Task> alive = matches.all(requireNonNull(options)::overlaps);
      if (alive.isEmpty()) {
        terminal.remark(
            "no match of '"
                + matches.pattern()
                + "' was alive in that range; 'mtool ps -a' shows when they were");
      }
      return alive;
    } else if (previous || all) {
      return previous ? List.of(matches.previous()) : matches.all(_ -> true);
    }
    // In a crash loop, the task that runs is rarely the one of interest.
    double now = System.currentTimeMillis() / 1e3;
    List<Task> failed =
        matches.finished().stream()
            .filter(task -> task.isFailure() && now - task.changed() < RECENT_SECONDS)
            .toList();
    if (!failed.isEmpty() && !matches.running().isEmpty()) {
      String pattern = Text.shellWord(matches.pattern().toString());
      terminal.remark(
          Text.count(failed.size(), "other task")
              + " of "
              + pattern
              + " failed in the last 15m, the newest "
              + Text.age(now - failed.getFirst().changed())
              + " ago. See 'mtool logs -p "
              + pattern
              + "' or 'mtool why "
              + pattern
              + "'.");
    }
    return matches.current(terminal);
  }
}
