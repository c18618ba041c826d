package mtool.cli.find;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mtool.cli.cluster.AgentEntry;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.FrameworkEntry;
import mtool.cli.failure.Failure;
import mtool.cli.failure.Next;
import mtool.cli.model.Task;

/** Narrows a search. An empty collection means any. A label is KEY or KEY=VALUE. */
public record TaskFilter(Set<String> frameworkIds, List<String> agentIds, List<String> labels)
    implements Predicate<Task> {
  /** Looks up the framework and the agent, which may be given by name. */
  public static TaskFilter of(
      Cluster cluster, Optional<String> framework, Optional<String> agent, List<String> labels) {
    return new TaskFilter(
        framework.map(typed -> frameworkIds(cluster, typed)).orElse(Set.of()),
        // An id is taken as it is, so that the tasks of an agent that has gone can be found.
        agent
            .map(
                typed ->
                    isMastersId(typed)
                        ? List.of(typed)
                        : cluster.agentsCalled(typed).stream().map(AgentEntry::id).toList())
            .orElse(List.of()),
        labels);
  }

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
        && (agentIds.isEmpty() || task.agentId().filter(agentIds::contains).isPresent());
  }

  /** The part that the master can apply itself: one framework's id, or empty. */
  public String frameworkId() {
    return frameworkIds.size() == 1 ? frameworkIds.iterator().next() : "";
  }

  boolean narrows() {
    return !frameworkIds.isEmpty() || !agentIds.isEmpty() || !labels.isEmpty();
  }

  private static Set<String> frameworkIds(Cluster cluster, String typed) {
    if (isMastersId(typed)) {
      return Set.of(typed);
    }
    Set<String> ids =
        cluster.master.frameworks("").stream()
            .filter(entry -> entry.name().equals(typed) || entry.id().equals(typed))
            .map(FrameworkEntry::id)
            .collect(Collectors.toSet());
    if (ids.isEmpty()) {
      throw new Failure.NoTask(
          "no framework is called '" + typed + "'", Next.LIST_FRAMEWORKS.hint());
    }
    return ids;
  }

  private static boolean isMastersId(String typed) {
    return typed.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}-S?\\d+");
  }
}
