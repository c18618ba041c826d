package mtool.cli.triage;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import mtool.cli.find.ClosestFit;
import mtool.cli.find.TaskPattern;
import mtool.cli.model.State;
import mtool.cli.model.Task;

/** What triage keeps of the one list of tasks: the failures, the unwell, and counts of the rest. */
final class Survey extends ClosestFit {
  final List<Task> failures = new ArrayList<>();
  final List<Task> unwell = new ArrayList<>();

  /** How many tasks each agent ran in the period, by its id. */
  final Map<String, Integer> ran = new HashMap<>();

  /**
   * By framework, when each ended task that the master remembers did end, whether or not it fits.
   */
  final Map<String, LongSummaryStatistics> endings;

  final Set<String> frameworks = new HashSet<>();
  private final Instant since;
  private final Instant until;

  Survey(TaskPattern pattern, Predicate<Task> filter, Instant since, Instant until) {
    super(pattern, filter);
    this.since = since;
    this.until = until;
    this.endings = new HashMap<>();
  }

  @Override
  protected void glimpse(Task task) {
    task.ended()
        .ifPresent(
            end ->
                endings
                    .computeIfAbsent(task.frameworkId(), _ -> new LongSummaryStatistics())
                    .accept(end.toEpochMilli()));
  }

  @Override
  protected void clear() {
    failures.clear();
    unwell.clear();
    ran.clear();
    frameworks.clear();
  }

  @Override
  protected void add(Task task) {
    frameworks.add(task.frameworkId());
    if (task.livedUntil(since) && task.started().filter(until::isBefore).isEmpty()) {
      ran.merge(task.agentId().orElse(""), 1, Integer::sum);
    }
    if (task.isFailure()
        && task.changed()
            .filter(time -> !time.isBefore(since) && time.isBefore(until))
            .isPresent()) {
      failures.add(task);
    } else if (!task.isTerminal() && (!task.is(State.RUNNING) || task.last().isUnhealthy())) {
      unwell.add(task);
    }
  }
}
