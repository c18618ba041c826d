package mtool.cli.command;

import java.util.List;
import java.util.function.Function;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Background;
import mtool.cli.term.Terminal;
import mtool.cli.why.Cause;
import mtool.cli.why.Evidence;
import mtool.cli.why.Gatherer;
import mtool.cli.why.Judge;
import mtool.cli.why.Verdict;
import mtool.common.StatusLabels;

/** The one line with which {@code run} ends a failure. */
final class RunCause implements Function<Task, String> {
  /** Instances tend to fail alike, so only the first few are looked into. */
  private static final int MOST_LOOKS = 3;

  private final Cluster cluster;
  private final Terminal terminal;
  private int looks;

  RunCause(Cluster cluster, Terminal terminal) {
    this.cluster = cluster;
    this.terminal = terminal;
  }

  @Override
  public String apply(Task task) {
    String message = task.last().message().lines().findFirst().orElse("");
    if (task.last().exit() != null || task.last().labels().containsKey(StatusLabels.CAUSE)) {
      return Judge.judge(Evidence.of(task)).sentence();
    }
    // Only the sandbox names the URI or the executor that was missing.
    Verdict verdict =
        Judge.judge(
            task.state().equals("TASK_FAILED") && looks++ < MOST_LOOKS
                ? new Gatherer(cluster, terminal).glance(task, Background.start(List::of))
                : Evidence.of(task));
    return verdict.cause() == Cause.UNKNOWN && !message.isEmpty()
        ? message
        : verdict.sentence() + (message.isEmpty() ? "" : " Mesos says: " + message);
  }
}
