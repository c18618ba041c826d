package mtool.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import mtool.cli.cluster.Task;
import mtool.cli.cluster.Usage;
import mtool.cli.term.JsonOut;
import mtool.cli.why.Judge;
import mtool.common.TaskStates;
import org.jspecify.annotations.Nullable;

/** What {@code ps} keeps of a task: little, so that 100,000 of them fit a small heap. */
record PsRow(
    String id,
    String name,
    String state,
    String frameworkId,
    String agentId,
    String customExecutor,
    double started,
    double ended,
    @Nullable Boolean healthy,
    double cpus,
    double mem,
    @Nullable String cause) {
  static PsRow of(Task task) {
    return new PsRow(
        task.id(),
        task.name().intern(),
        task.shortState().intern(),
        task.frameworkId(),
        task.agentId(),
        task.isTerminal() ? "" : task.customExecutor(),
        task.started(),
        task.ended(),
        task.last().healthy(),
        task.resources().cpus(),
        task.resources().mem(),
        Judge.summary(task));
  }

  boolean isTerminal() {
    return TaskStates.isTerminal("TASK_" + state);
  }

  /** A task that has not started yet is the newest of all. */
  double recency() {
    return started == 0 && !isTerminal() ? Double.MAX_VALUE : Math.max(started, ended);
  }

  String usageKey() {
    return Usage.key(frameworkId, customExecutor.isEmpty() ? id : customExecutor);
  }

  String shownState() {
    return !isTerminal() && Boolean.FALSE.equals(healthy) ? state + " (unhealthy)" : state;
  }

  ObjectNode toJson(@Nullable String hostname) {
    return JsonOut.object()
        .put("id", id)
        .put("name", name)
        .put("state", "TASK_" + state)
        .put("healthy", healthy)
        .put("framework_id", frameworkId)
        .put("agent_id", agentId)
        .put("agent", hostname)
        .put("started", JsonOut.time(started))
        .put("ended", JsonOut.time(ended))
        .put("cpus", cpus)
        .put("mem", mem)
        .put("summary", cause);
  }
}
