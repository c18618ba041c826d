package mtool.cli.why;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mtool.cli.model.Task;

/** Picks one run's lines out of its agent's log. Those of other runs with its id are left out. */
final class AgentLogSearch implements LogSearch.Search {
  private static final Pattern GLOG_TIME = Pattern.compile("^[IWEF]\\d+ \\d\\d:(\\d\\d):(\\d\\d)");

  private final Task task;
  private final Optional<String> container;
  private final Deque<String> lines = new ArrayDeque<>();
  private boolean afterItsEnd;

  AgentLogSearch(Task task) {
    this.task = task;
    this.container = task.executorContainer();
    this.afterItsEnd = task.isTerminal();
  }

  /** Whether a line bears on every task of the agent. */
  static boolean isGeneral(String line) {
    return line.contains("Initiating drain");
  }

  @Override
  public List<String> names() {
    return Stream.concat(Stream.of(task.id(), task.executorId()), container.stream()).toList();
  }

  @Override
  public List<String> lines() {
    return List.copyOf(lines);
  }

  @Override
  public boolean visit(String line) {
    boolean ours =
        container.filter(line::contains).isPresent()
            || (line.contains(task.frameworkId())
                && (LogSearch.names(line, task.id()) || LogSearch.names(line, task.executorId())));
    if (ours
        && line.contains("Handling status update " + task.stateName() + " ")
        && line.contains(" " + task.id() + " ")
        && isAtItsEnd(line)) {
      afterItsEnd = false;
    }
    // What befell the agent or a shared executor after the task's end is not why it ended.
    if (!afterItsEnd && (ours || isGeneral(line)) && lines.size() < LogSearch.MOST_LINES) {
      lines.addFirst(line);
    }
    if (!ours || !line.contains("Got assigned task") || !line.contains(task.id())) {
      return true;
    }
    boolean anotherRun =
        container.isPresent()
            && lines.stream().anyMatch(kept -> kept.contains("Launching container"))
            && lines.stream().noneMatch(kept -> kept.contains(container.get()));
    if (anotherRun) {
      lines.clear();
      afterItsEnd = task.isTerminal();
    }
    return afterItsEnd || anotherRun;
  }

  /** With no container id, only the time tells runs apart. Zones differ by quarters of an hour. */
  private boolean isAtItsEnd(String line) {
    Matcher time = GLOG_TIME.matcher(line);
    if (container.isPresent() || task.ended().isEmpty() || !time.find()) {
      return true;
    }
    long later =
        Math.floorMod(
            Integer.parseInt(time.group(1)) * 60L
                + Integer.parseInt(time.group(2))
                - task.ended().get().getEpochSecond(),
            900);
    return later <= 1;
  }
}
