package mtool.cli.find;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import mtool.cli.cluster.Task;
import org.jspecify.annotations.Nullable;

/** The tasks that fit a pattern most closely, each made into a row that is small enough to keep. */
public final class Listing<R> implements TaskFinder.Collector {
  private final TaskPattern pattern;
  private final Predicate<Task> filter;
  private final Function<Task, @Nullable R> row;
  private final List<R> rows = new ArrayList<>();
  private TaskPattern.Fit fit = TaskPattern.Fit.NONE;
  private long hidden;

  /** {@code row} gives null for a task that matches but is not to be shown. */
  public Listing(TaskPattern pattern, Predicate<Task> filter, Function<Task, @Nullable R> row) {
    this.pattern = pattern;
    this.filter = filter;
    this.row = row;
  }

  @Override
  public void accept(Task task) {
    TaskPattern.Fit its = pattern.fit(task);
    if (its == TaskPattern.Fit.NONE || its.compareTo(fit) > 0 || !filter.test(task)) {
      return;
    }
    if (its != fit) {
      fit = its;
      rows.clear();
      hidden = 0;
    }
    R shown = row.apply(task);
    if (shown == null) {
      hidden++;
    } else {
      rows.add(shown);
    }
  }

  @Override
  public boolean isEmpty() {
    return fit == TaskPattern.Fit.NONE;
  }

  public List<R> rows() {
    return rows;
  }

  /** How many match but are not shown. */
  public long hidden() {
    return hidden;
  }
}
