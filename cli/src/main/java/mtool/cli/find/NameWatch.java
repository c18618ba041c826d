package mtool.cli.find;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import mtool.cli.cluster.FrameworkEntry;
import mtool.cli.cluster.Master;
import mtool.cli.failure.Failure;
import mtool.cli.model.Task;

/**
 * Keeps typed names up to date while tasks are followed. Tasks carry only ids, and each run of a
 * Spark application, like an agent that was set up again, brings a new id for an old name.
 */
public final class NameWatch {
  private final Master master;
  private final TaskPattern pattern;
  private final TaskFilter filter;
  private final Set<String> knownIds = ConcurrentHashMap.newKeySet();

  public NameWatch(Master master, TaskPattern pattern, TaskFilter filter) {
    this.master = master;
    this.pattern = pattern;
    this.filter = filter;
  }

  /** Call this before the first list of tasks. */
  public void begin() {
    if (!pattern.isGlob() || filter.namesAFramework()) {
      lookUpFrameworks("");
    }
  }

  /** The framework to which a list of tasks can be narrowed for good, or empty. */
  public String frameworkId() {
    return filter.namesAFramework() ? "" : filter.frameworkId();
  }

  /** Tests whether a later task belongs with those of the first list. */
  public Predicate<Task> after(ClosestFit first) {
    Predicate<Task> wanted = first.asCloseAsThese();
    boolean byFramework =
        filter.namesAFramework()
            || (!pattern.isGlob() && first.fit.compareTo(TaskPattern.Fit.FRAMEWORK) >= 0);
    return task -> {
      if (byFramework && !knownIds.contains(task.frameworkId())) {
        lookUpFrameworks(task.frameworkId());
      }
      task.agentId()
          .filter(id -> filter.namesAnAgent() && !knownIds.contains(id))
          .ifPresent(this::lookUpAgents);
      return wanted.test(task);
    };
  }

  private void lookUpFrameworks(String id) {
    try {
      for (FrameworkEntry framework : master.frameworks(id)) {
        filter.learnFramework(framework.id(), framework.name());
        if (framework.name().equals(pattern.toString())) {
          pattern.standFor(framework.id());
        }
        knownIds.add(framework.id());
      }
    } catch (Failure failure) {
      // Tasks can still be followed where frameworks may not be listed.
      if (failure instanceof Failure.Unreachable) {
        throw failure;
      }
    }
    knownIds.add(id);
  }

  private void lookUpAgents(String id) {
    master
        .agents()
        .forEach(
            agent -> {
              filter.learnAgent(agent);
              knownIds.add(agent.id());
            });
    knownIds.add(id);
  }
}
