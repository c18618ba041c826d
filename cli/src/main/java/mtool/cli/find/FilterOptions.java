package mtool.cli.find;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import mtool.cli.cluster.AgentEntry;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.FrameworkEntry;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that narrow a search for tasks. */
public final class FilterOptions {
  @Option(
      names = "--framework",
      paramLabel = "FRAMEWORK",
      description = "Only tasks of this framework, by name or id.")
  private @Nullable String framework;

  @Option(
      names = "--agent",
      paramLabel = "AGENT",
      description =
          "Only tasks on this agent, which is also asked for those that the master has forgotten.")
  private @Nullable String agent;

  @Option(
      names = "--label",
      paramLabel = "KEY[=VALUE]",
      description = "Only tasks with this label. May be repeated.")
  private List<String> labels = new ArrayList<>();

  public TaskFilter resolve(Cluster cluster) {
    return new TaskFilter(
        framework == null ? Set.of() : frameworkIds(cluster, framework),
        agent == null ? List.of() : agents(cluster, agent),
        labels);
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
      throw new Failure(
          Exit.NO_TASK,
          "no framework is called '" + typed + "'. 'mtool frameworks -a' lists them.");
    }
    return ids;
  }

  /** An id is taken as it is, so that the tasks of an agent that has gone can be found. */
  private static List<String> agents(Cluster cluster, String typed) {
    return isMastersId(typed)
        ? List.of(typed)
        : cluster.agentsCalled(typed).stream().map(AgentEntry::id).toList();
  }

  private static boolean isMastersId(String typed) {
    return typed.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}-S?\\d+");
  }
}
