package mtool.cli.why;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mtool.cli.cluster.Status;
import mtool.cli.cluster.Task;
import mtool.cli.logs.MesosLines;
import mtool.cli.term.Text;
import mtool.common.EndCause;
import mtool.common.ExitStatus;
import mtool.common.StatusLabels;

/**
 * All that was found out about one task. Any part but the task may be missing.
 *
 * @param logs lines that bear on this run, oldest first
 * @param siblings other tasks in the same executor's container
 * @param frameworkRemoved when its framework was removed, or 0
 * @param lastOutput when it last wrote, by our executor's index, or 0
 * @param looked the sources that answered
 * @param unavailable those that did not, each with why
 */
public record Evidence(
    Task task,
    Map<Log, List<String>> logs,
    List<Task> siblings,
    double frameworkRemoved,
    double lastOutput,
    List<String> looked,
    List<String> unavailable) {
  /** A line in which a pattern was found, with the pattern's groups. */
  record Clue(Log log, String line, MatchResult match) {
    String group(int number) {
      return Objects.requireNonNullElse(match.group(number), "");
    }

    /** Without glog's own prefix. */
    String cite() {
      return log.title + ": " + Text.cut(line.replaceFirst("^.*?\\.cpp:\\d+] ", ""), 300);
    }
  }

  /** What the master's list alone says. */
  public static Evidence of(Task task) {
    return new Evidence(
        task, Map.of(), List.of(), 0, 0, List.of("the master's statuses"), List.of());
  }

  List<String> lines(Log log) {
    return logs.getOrDefault(log, List.of());
  }

  /** The newest line of a log in which the pattern is found. */
  Optional<Clue> find(Log log, String regex) {
    if (!lines(log).isEmpty()) {
      Pattern pattern = Pattern.compile(regex);
      for (String line : lines(log).reversed()) {
        Matcher matcher = pattern.matcher(line);
        if (matcher.find()) {
          return Optional.of(new Clue(log, line, matcher.toMatchResult()));
        }
      }
    }
    return Optional.empty();
  }

  Optional<String> cite(Log log, String regex) {
    return find(log, regex).map(Clue::cite);
  }

  /** A line that an executor wrote, and not one that the task made to look like it. */
  Optional<Clue> fromExecutor(String regex) {
    return find(Log.EXECUTOR, regex)
        .or(
            () ->
                find(Log.STDERR, regex)
                    .filter(
                        clue ->
                            MesosLines.isMesos(clue.line())
                                || clue.line().contains("executor.cpp:")))
        .or(() -> find(Log.STDOUT, regex).filter(clue -> MesosLines.isMesos(clue.line())));
  }

  boolean is(String state) {
    return task.shortState().equals(state);
  }

  /** The last status, if its reason is one of these, given without REASON_. */
  Optional<String> reason(String... names) {
    String reason = task.last().reason().replace("_SLAVE_", "_AGENT_");
    return Stream.of(names).anyMatch(name -> reason.equals("REASON_" + name))
        ? Optional.of(status())
        : Optional.empty();
  }

  /**
   * Our executor's word, if it gave this cause: in a label or, where that never arrived, in its
   * log.
   */
  Optional<String> label(EndCause cause) {
    String given = task.last().labels().get(StatusLabels.CAUSE);
    if (given == null) {
      return cite(
          Log.EXECUTOR,
          " " + Pattern.quote(task.id()) + " ended TASK_\\w+ \\(" + cause.label() + "\\)");
    }
    return given.equals(cause.label()) ? Optional.of(labels()) : Optional.empty();
  }

  String detail() {
    return task.last().labels().getOrDefault(StatusLabels.DETAIL, "");
  }

  /** The last status in a line: its state, and its reason and message where they are known. */
  String status() {
    Status last = task.last();
    String message = Text.cut(last.message().lines().findFirst().orElse(""), 300);
    return "status: "
        + (last.reason().isEmpty() ? task.state() : last.reason())
        + (message.isEmpty() ? "" : ", \"" + message + "\"");
  }

  /** Whether the agent or the master, and not the executor, made the last status. */
  boolean endedFromOutside() {
    return task.last().container().isEmpty()
        || !task.last().reason().matches("|REASON_(MAX_COMPLETION_TIME_REACHED|AGENT_DRAINING)");
  }

  /** How the task's process ended, and where that is written. */
  Optional<Map.Entry<ExitStatus, String>> exit() {
    ExitStatus exit = task.last().exit();
    if (exit != null) {
      return Optional.of(Map.entry(exit, task.last().message().isEmpty() ? labels() : status()));
    }
    String words = "((?:Command|Container) (?:exited with status|terminated with signal) .*)";
    String id = Pattern.quote(task.id());
    return find(
            Log.EXECUTOR,
            "(?:'" + id + "' completed in state \\w+| " + id + " ended \\w+ \\(.*?\\)): " + words)
        .or(() -> task.customExecutor().isEmpty() ? fromExecutor(words) : Optional.empty())
        .flatMap(
            clue ->
                Optional.ofNullable(ExitStatus.ofMessage(clue.group(1)))
                    .map(status -> Map.entry(status, clue.cite())));
  }

  /** A command to suggest, such as "mtool logs web.1". */
  String mtool(String command) {
    return "mtool " + command + " " + Text.shellWord(task.id());
  }

  String agentLog() {
    return "mtool agent-log "
        + Text.shellWord(task.agentId())
        + " --grep "
        + Text.shellWord(task.id());
  }

  private String labels() {
    return "labels: "
        + Stream.of(StatusLabels.CAUSE, StatusLabels.EXIT_CODE, StatusLabels.SIGNAL)
            .filter(task.last().labels()::containsKey)
            .map(key -> key + "=" + task.last().labels().get(key))
            .collect(Collectors.joining(", "));
  }
}
