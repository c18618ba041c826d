package mtool.cli.find;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import mtool.cli.cluster.Task;

/** Narrows a search. An empty collection means any. A label is KEY or KEY=VALUE. */
public record TaskFilter(Set<String> frameworkIds, List<String> agentIds, List<String> labels)
    implements Predicate<Task> {
  @Override
  public boolean test(Task task) {
    for (String label : labels) {
      String[] parts = label.split("=", 2);
      String value = task.labels().getOrDefault(parts[0], task.last().labels().get(parts[0]));
      if (value == null || (parts.length == 2 && !parts[1].equals(value))) {
        return false;
      }
    }
    return (frameworkIds.isEmpty() || frameworkIds.contains(task.frameworkId()))
        && (agentIds.isEmpty() || agentIds.contains(task.agentId()));
  }

  /** The part that the master can apply itself: one framework's id, or empty. */
  public String frameworkId() {
    return frameworkIds.size() == 1 ? frameworkIds.iterator().next() : "";
  }

  boolean narrows() {
    return !frameworkIds.isEmpty() || !agentIds.isEmpty() || !labels.isEmpty();
  }
}
