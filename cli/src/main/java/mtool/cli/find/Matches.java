package mtool.cli.find;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;

/** The tasks that fit a pattern most closely. Of the finished ones, only the newest are kept. */
public final class Matches implements TaskFinder.Collector {
  /** The most tasks that one command takes on. */
  public static final int LIMIT = 5000;

  private static final int NAMES_SHOWN = 8;
  private static final Comparator<Task> OLDEST_FIRST = Comparator.comparingDouble(Task::changed);

  private final TaskPattern pattern;
  private final Predicate<Task> filter;
  private final List<Task> running = new ArrayList<>();
  private final PriorityQueue<Task> finished = new PriorityQueue<>(OLDEST_FIRST);
  private final SortedSet<String> names = new TreeSet<>();
  private TaskPattern.Fit fit = TaskPattern.Fit.NONE;
  private long runningCount;
  private long finishedCount;

  Matches(TaskPattern pattern, Predicate<Task> filter) {
    this.pattern = pattern;
    this.filter = filter;
  }

  @Override
  public void accept(Task task) {
    TaskPattern.Fit its = pattern.fit(task);
    if (its == TaskPattern.Fit.NONE || its.compareTo(fit) > 0 || !filter.test(task)) {
      return;
    }
    if (its != fit) {
      fit = its;
      running.clear();
      finished.clear();
      names.clear();
      runningCount = 0;
      finishedCount = 0;
    }
    if (names.size() <= NAMES_SHOWN) {
      names.add(task.name());
    }
    if (task.isTerminal()) {
      finished.add(task);
      if (++finishedCount > LIMIT) {
        finished.remove();
      }
    } else if (++runningCount <= LIMIT) {
      running.add(task);
    }
  }

  public TaskPattern pattern() {
    return pattern;
  }

  @Override
  public boolean isEmpty() {
    return fit == TaskPattern.Fit.NONE;
  }

  /** Whether one task was named, so that no other can take its place. */
  public boolean isById() {
    return fit == TaskPattern.Fit.ID;
  }

  /** Whether a task that has appeared since would have been among these. */
  public boolean admits(Task task) {
    return !isById()
        && pattern.fit(task).compareTo(fit) <= 0
        && filter.test(task)
        && (fit == TaskPattern.Fit.GLOB || names.contains(task.name()));
  }

  /** Oldest first. */
  public List<Task> running() {
    refusePast(runningCount);
    return sorted(running, Comparator.comparingDouble(Task::started));
  }

  /** Newest first. */
  public List<Task> finished() {
    return sorted(finished, OLDEST_FIRST.reversed());
  }

  /** Oldest first. */
  public List<Task> all(Predicate<Task> wanted) {
    List<Task> all = new ArrayList<>(finished().reversed());
    // Those that were not kept are older still, and are missed only if the oldest kept is wanted.
    refusePast(runningCount + (all.isEmpty() || wanted.test(all.getFirst()) ? finishedCount : 0));
    all.addAll(running());
    all.removeIf(wanted.negate());
    return all;
  }

  /** All that run or, with a remark, the newest that has finished. */
  public List<Task> current(Terminal terminal) {
    if (runningCount > 0) {
      return running();
    }
    Task newest = previous();
    if (!isById() || finishedCount > 1) {
      terminal.remark(
          "no match of '"
              + pattern
              + "' is running; this is "
              + (finishedCount > 1 ? "the newest of " + finishedCount + ", " : "")
              + newest.id()
              + ", "
              + ending(newest));
    }
    return List.of(newest);
  }

  /** The newest that has finished. */
  public Task previous() {
    if (finished.isEmpty()) {
      throw new Failure(
          Exit.NO_TASK,
          "no match of '" + pattern + "' has finished; leave out --previous for the running one");
    }
    return finished().getFirst();
  }

  /** For a command that works on a single task. */
  public Task one(boolean previous, Terminal terminal) {
    List<Task> tasks = previous ? List.of(previous()) : current(terminal);
    if (tasks.size() > 1) {
      throw new Failure(
          Exit.NO_TASK,
          "'"
              + pattern
              + "' matches "
              + tasks.size()
              + " running tasks: "
              + list(tasks.stream().map(Task::id).toList())
              + ". Give one id.");
    }
    return tasks.getFirst();
  }

  /** Such as "FAILED 3m ago". */
  public static String ending(Task task) {
    return task.shortState()
        + (task.ended() > 0
            ? " " + Text.age(System.currentTimeMillis() / 1e3 - task.ended()) + " ago"
            : "");
  }

  /** A mere part must not be left to choose between names. */
  void refuseIfAmbiguous() {
    if (fit.compareTo(TaskPattern.Fit.GLOB) > 0 && names.size() > 1) {
      throw new Failure(
          Exit.NO_TASK,
          "'"
              + pattern
              + "' matches "
              + (names.size() > NAMES_SHOWN ? "many" : names.size())
              + " names: "
              + list(List.copyOf(names))
              + ". Give one, or the glob '"
              + (fit == TaskPattern.Fit.ID_START ? "" : "*")
              + pattern
              + "*'.");
    }
  }

  private void refusePast(long count) {
    if (count > LIMIT) {
      throw new Failure(
          Exit.NO_TASK,
          "'"
              + pattern
              + "' matches "
              + count
              + " tasks, and the limit is "
              + LIMIT
              + ". Narrow it with --framework, --agent or --label.");
    }
  }

  private static String list(List<String> items) {
    return String.join(", ", items.subList(0, Math.min(items.size(), NAMES_SHOWN)))
        + (items.size() > NAMES_SHOWN ? ", ..." : "");
  }

  private static List<Task> sorted(Collection<Task> tasks, Comparator<Task> order) {
    List<Task> sorted = new ArrayList<>(tasks);
    sorted.sort(order);
    return sorted;
  }
}
