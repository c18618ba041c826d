package mtool.cli.find;

import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import mtool.cli.model.Task;

/** Keeps only the tasks that fit a pattern most closely. */
public abstract class ClosestFit implements Consumer<Task> {
  final TaskPattern pattern;
  final Predicate<Task> filter;
  TaskPattern.Fit fit = TaskPattern.Fit.NONE;

  /** The run keys of the records that it has been given. */
  final Set<String> recorded = new HashSet<>();

  /** By run key, when each of those that had not yet ended was saved. */
  final Map<String, Instant> savedWhileRunning = new HashMap<>();

  protected ClosestFit(TaskPattern pattern, Predicate<Task> filter) {
    this.pattern = pattern;
    this.filter = filter;
  }

  @Override
  public final void accept(Task task) {
    glimpse(task);
    TaskPattern.Fit its = pattern.fit(task);
    if (its == TaskPattern.Fit.NONE || its.compareTo(fit) > 0 || !filter.test(task)) {
      return;
    }
    if (its != fit) {
      fit = its;
      clear();
    }
    add(task);
  }

  public final boolean isEmpty() {
    return fit == TaskPattern.Fit.NONE;
  }

  /** A closer match has come, so those so far no longer count. */
  protected abstract void clear();

  protected abstract void add(Task task);

  /** Tests whether a later task fits as closely as these. If there were none, any fit will do. */
  public final Predicate<Task> asCloseAsThese() {
    // Copies, so that the test does not keep these tasks in memory.
    TaskPattern.Fit closest = fit;
    TaskPattern typed = pattern;
    return filter.and(
        task -> typed.fit(task) != TaskPattern.Fit.NONE && typed.fit(task).compareTo(closest) <= 0);
  }

  /** Sees every task, whether or not it fits. */
  protected void glimpse(Task task) {}
}
