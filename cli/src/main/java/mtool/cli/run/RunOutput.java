package mtool.cli.run;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Task;
import mtool.cli.logs.Follower;
import mtool.cli.logs.LogOpener;
import mtool.cli.logs.LogOptions;
import mtool.cli.term.Terminal;

/** Shows a run's tasks: their output, their health, and how those that failed ended. */
final class RunOutput {
  private final Terminal terminal;
  private final LogOpener opener;
  private final boolean withLogs;
  private final Function<Task, String> cause;
  private final Runnable wake;
  private final Map<String, Follower> followers = new LinkedHashMap<>();
  private final Map<String, Task> last = new HashMap<>();

  RunOutput(
      Cluster cluster,
      Terminal terminal,
      Run run,
      boolean withLogs,
      Function<Task, String> cause,
      Runnable wake) {
    this.terminal = terminal;
    this.opener =
        new LogOpener(
            cluster,
            terminal,
            LogOptions.ofRun(),
            run.job.count() > 1 || run.job.tasks().size() > 1);
    this.withLogs = withLogs;
    this.cause = cause;
    this.wake = wake;
  }

  void show(Task task) {
    Task before = last.put(task.id(), task);
    Boolean healthy = task.last().healthy();
    if (task.state().equals("TASK_UNREACHABLE")) {
      terminal.remark(
          task.id() + " is UNREACHABLE: its agent is cut off. Waiting for it to come back.");
    } else if (before != null && before.state().equals("TASK_UNREACHABLE") && !task.isTerminal()) {
      terminal.remark(task.id() + " is " + task.shortState() + " again");
    } else if (healthy != null && !task.isTerminal()) {
      terminal.remark(task.id() + " is " + (healthy ? "healthy" : "unhealthy"));
    }
    Follower follower = followers.get(task.id());
    if (follower != null) {
      follower.update(task);
    } else if (withLogs && !task.container().isEmpty()) {
      follower = Follower.of(opener, task);
      follower.whenDone(wake);
      followers.put(task.id(), follower);
    } else if (task.isTerminal()) {
      sayEnding(task);
    }
  }

  /** Whether all output of the tasks shown so far is printed. */
  boolean isDone() {
    followers
        .values()
        .removeIf(
            follower -> {
              boolean done = follower.isDone();
              if (done) {
                sayEnding(follower.task());
              }
              return done;
            });
    return followers.isEmpty();
  }

  private void sayEnding(Task task) {
    last.remove(task.id());
    if (!task.state().equals("TASK_FINISHED")) {
      terminal.remark(task.id() + " " + task.shortState() + ": " + cause.apply(task));
    }
  }
}
