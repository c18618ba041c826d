package mtool.cli.find;

import java.util.function.Consumer;
import java.util.function.Function;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Master;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.net.Credentials;

/**
 * Looks for a task in the cheapest place first: by id, then in the whole list, then on its agent.
 */
public final class TaskFinder {
  /** Keeps what it wants of the tasks that it is shown. */
  public interface Collector extends Consumer<Task> {
    boolean isEmpty();
  }

  private final Cluster cluster;
  private final TaskFilter filter;

  public TaskFinder(Cluster cluster, TaskFilter filter) {
    this.cluster = cluster;
    this.filter = filter;
  }

  /** Returns at least one task. */
  public Matches find(String typed) {
    Matches matches = findAny(typed);
    if (matches.isEmpty()) {
      throw notFound(typed);
    }
    return matches;
  }

  /** Like {@link #find}, but may return none. */
  public Matches findAny(String typed) {
    Matches matches = search(typed, pattern -> new Matches(pattern, filter));
    matches.refuseIfAmbiguous();
    return matches;
  }

  public <C extends Collector> C search(String typed, Function<TaskPattern, C> collector) {
    TaskPattern pattern = new TaskPattern(typed);
    C matches =
        cluster.master.tasks(
            Master.Query.byId(typed, filter.frameworkId()), () -> collector.apply(pattern));
    if (matches.isEmpty()) {
      matches =
          cluster.master.tasks(
              Master.Query.all(filter.frameworkId()), () -> collector.apply(pattern));
      addForgotten(pattern, matches);
    }
    return matches;
  }

  /** A forgotten task with the very id beats whatever looser matches the master has. */
  private void addForgotten(TaskPattern pattern, Collector matches) {
    boolean onlyById = !matches.isEmpty();
    for (String agent : filter.agentIds()) {
      try {
        cluster
            .agent(agent)
            .tasks(
                task ->
                    onlyById
                        ? pattern.fit(task) == TaskPattern.Fit.ID
                        : pattern.fit(task) != TaskPattern.Fit.NONE)
            .forEach(matches);
      } catch (Failure failure) {
        if (!onlyById) {
          throw failure;
        }
      }
    }
  }

  public Failure notFound(String typed) {
    Credentials credentials = cluster.master.server.credentials();
    return new Failure(
        Exit.NO_TASK,
        "no task matches '"
            + typed
            + "'"
            + (filter.narrows() ? " under those filters" : "")
            + ". 'mtool ps -a' lists tasks"
            + (filter.agentIds().isEmpty()
                ? ", and --agent finds one that the master has forgotten."
                : ".")
            + (credentials == null
                ? ""
                : " Mesos hides the tasks that " + credentials + " has no permission to see."));
  }
}
