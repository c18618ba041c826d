package mtool.cli.why;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mtool.cli.cluster.Resources;
import mtool.cli.cluster.Status;
import mtool.cli.cluster.Task;
import mtool.cli.logs.Snapshot;
import mtool.cli.logs.Tail;

/** Bounded searches of logs, from their ends. Lines are given oldest first. */
final class LogSearch {
  private static final long DAEMON_BYTES = 8 << 20;
  private static final long SANDBOX_BYTES = 1 << 20;
  private static final int MOST_LINES = 200;
  private static final int LONGEST_LINE = 4000;

  private LogSearch() {}

  /** The last lines that hold some text, which may be empty. */
  static List<String> lastLines(Snapshot log, String holding) {
    Deque<String> lines = new ArrayDeque<>();
    Tail.walk(
        log,
        SANDBOX_BYTES,
        bytes -> {
          String line = text(bytes);
          if (line.contains(holding)) {
            lines.addFirst(line);
          }
          return lines.size() < MOST_LINES;
        });
    return List.copyOf(lines);
  }

  /** The agent's lines about one run. Those of other runs with the same id are left out. */
  static List<String> onAgent(Snapshot log, Task task) {
    Pattern about =
        Pattern.compile(
            "(?:[ ']|executors/)(?:"
                + Pattern.quote(task.id())
                + "|"
                + Pattern.quote(task.executorId())
                + ")[ '/]");
    Deque<String> lines = new ArrayDeque<>();
    AtomicBoolean afterItsEnd = new AtomicBoolean(task.isTerminal());
    Tail.walk(
        log,
        DAEMON_BYTES,
        bytes -> {
          String line = text(bytes);
          boolean ours =
              (!task.container().isEmpty() && line.contains(task.container()))
                  || (line.contains(task.frameworkId()) && about.matcher(line).find());
          if (ours
              && line.contains("Handling status update " + task.state() + " ")
              && line.contains(" " + task.id() + " ")) {
            afterItsEnd.set(false);
          }
          // What befell the agent or a shared executor after the task's end is not why it ended.
          if (!afterItsEnd.get()
              && (ours || line.contains("Initiating drain"))
              && !line.contains("HTTP GET")
              && lines.size() < MOST_LINES) {
            lines.addFirst(line);
          }
          if (!ours || !line.contains("Got assigned task") || !line.contains(task.id())) {
            return true;
          }
          boolean anotherRun =
              !task.container().isEmpty()
                  && lines.stream().anyMatch(kept -> kept.contains("Launching container"))
                  && lines.stream().noneMatch(kept -> kept.contains(task.container()));
          if (anotherRun) {
            lines.clear();
            afterItsEnd.set(task.isTerminal());
          }
          return afterItsEnd.get() || anotherRun;
        });
    return List.copyOf(lines);
  }

  /** The master's lines about the task, its framework's removal and its agent's loss. */
  static List<String> onMaster(Snapshot log, Task task) {
    Deque<String> lines = new ArrayDeque<>();
    Tail.walk(
        log,
        DAEMON_BYTES,
        bytes -> {
          String line = text(bytes);
          boolean framework = line.contains(task.frameworkId());
          boolean ours =
              framework
                  && (line.contains(" " + task.id() + " ") || line.contains("'" + task.id() + "'"));
          if (lines.size() < MOST_LINES
              && (ours
                  || (framework && (line.contains("TEARDOWN") || line.contains("failover timeout")))
                  || line.contains("Marked agent " + task.agentId() + " ")
                  || line.contains("Removed agent " + task.agentId() + " "))) {
            lines.addFirst(line);
          }
          return !(ours && line.contains("Launching task"));
        });
    return List.copyOf(lines);
  }

  /** A task that the master refused is nowhere but in its log. */
  static Optional<Task> refusal(Snapshot log, String typed) {
    Pattern refusal =
        Pattern.compile(
            "Sending status update (TASK_ERROR|TASK_DROPPED|TASK_LOST) (?:\\(.*?\\) )?for task ("
                + Pattern.quote(typed.strip())
                + "(?:\\.\\S*)?) of framework (\\S+) '(.*?)'?$");
    List<Task> found = new ArrayList<>();
    Tail.walk(
        log,
        DAEMON_BYTES,
        bytes -> {
          Matcher line = refusal.matcher(text(bytes));
          if (line.find()) {
            Status status =
                new Status(
                    line.group(1),
                    0,
                    null,
                    Map.of(),
                    "",
                    false,
                    line.group(4),
                    line.group(4).contains("invalid offers") ? "REASON_INVALID_OFFERS" : "");
            found.add(
                new Task(
                    line.group(2),
                    typed,
                    line.group(3),
                    "",
                    "",
                    line.group(1),
                    List.of(status),
                    Map.of(),
                    Resources.NONE,
                    ""));
          }
          return found.isEmpty();
        });
    return found.stream().findFirst();
  }

  private static String text(byte[] line) {
    return new String(line, 0, Math.min(line.length, LONGEST_LINE), UTF_8);
  }
}
