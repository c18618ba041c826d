package mtool.cli.find;

import java.util.function.Consumer;
import java.util.function.Predicate;
import mtool.cli.model.Task;

/** Keeps only the tasks that fit a pattern most closely. */
public abstract class ClosestFit implements Consumer<Task> {
  final TaskPattern pattern;
  final Predicate<Task> filter;
  TaskPattern.Fit fit = TaskPattern.Fit.NONE;

  ClosestFit(TaskPattern pattern, Predicate<Task> filter) {
    this.pattern = pattern;
    this.filter = filter;
  }

  @Override
  public final void accept(Task task) {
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
  abstract void clear();

  abstract void add(Task task);
}
