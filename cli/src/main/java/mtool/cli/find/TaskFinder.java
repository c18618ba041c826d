package mtool.cli.find;

import java.util.List;
import java.util.function.Function;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.FrameworkEntry;
import mtool.cli.cluster.Master;
import mtool.cli.failure.Failure;
import mtool.cli.failure.Hint;
import mtool.cli.failure.Next;
import mtool.cli.model.Task;
import mtool.cli.net.Credentials;
import mtool.cli.time.Background;

/**
 * Looks for a task in the cheapest place first: by id, then in the whole list, then on its agent.
 */
public final class TaskFinder {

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

  public <C extends ClosestFit> C search(String typed, Function<TaskPattern, C> collector) {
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
    if (matches.isEmpty()) {
      addFrameworks(pattern, matches);
    }
    return matches;
  }

  /** The runs that share a task's name. */
  public List<Task> namesakes(Task task) {
    return cluster.master.tasks(
        Master.Query.all(task.frameworkId()), other -> other.service().equals(task.service()));
  }

  /** A forgotten task with the very id beats whatever looser matches the master has. */
  private void addForgotten(TaskPattern pattern, ClosestFit matches) {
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
    return new Failure.NoTask(
        "no task matches '"
            + typed
            + "'"
            + (filter.narrows() ? " under those filters" : "")
            + (credentials == null
                ? ""
                : ". Mesos hides the tasks that " + credentials + " has no permission to see"),
        filter.agentIds().isEmpty()
            ? new Hint[] {Next.LIST_TASKS.hint(), Next.ASK_AN_AGENT.hint()}
            : new Hint[] {Next.LIST_TASKS.hint()});
  }

  /** A Spark application's name is its framework's, and its tasks are called "Task 3". */
  private void addFrameworks(TaskPattern pattern, ClosestFit matches) {
    for (FrameworkEntry framework :
        Background.start(() -> cluster.master.frameworks(filter.frameworkId()))
            .resultBy(cluster.clock.after(cluster.connection.masterTransport().timeout()))
            .orElse(List.of())) {
      if (framework.name().equals(pattern.toString())) {
        pattern.standFor(framework.id());
        cluster.master.tasks(Master.Query.all(framework.id()), _ -> true).forEach(matches);
      }
    }
  }
}
