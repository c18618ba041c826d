package mtool.local;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.mesos.v1.Protos.ExecutorInfo;
import org.apache.mesos.v1.Protos.TaskInfo;
import org.jspecify.annotations.Nullable;

/** The master's reasons to refuse a launch, in its words. */
final class LaunchRules {
  private LaunchRules() {}

  /** Takes what the tasks need out of {@code offered}, or returns why they cannot be launched. */
  static @Nullable String admit(
      Machine machine,
      Framework framework,
      List<TaskInfo> tasks,
      @Nullable ExecutorInfo groupExecutor,
      Amounts offered) {
    Amounts needed = new Amounts();
    Set<String> ids = new HashSet<>();
    for (TaskInfo task : tasks) {
      String id = task.getTaskId().getValue();
      if (!isValidId(id)) {
        return "Task ID is invalid: '" + id + "' contains invalid characters";
      } else if (framework.tasks.containsKey(id) || !ids.add(id)) {
        return "Task has duplicate ID: " + id;
      } else if (!task.getAgentId().equals(machine.agentId)) {
        return "Task uses invalid agent "
            + task.getAgentId().getValue()
            + " while agent "
            + machine.agentId.getValue()
            + " is expected";
      } else if (groupExecutor == null && task.hasCommand() == task.hasExecutor()) {
        return "Task should have at least one (but not both) of CommandInfo or ExecutorInfo"
            + " present";
      } else if (task.getResourcesCount() == 0) {
        return "Task uses no resources";
      }
      needed.add(Amounts.of(task.getResourcesList()));
    }
    ExecutorInfo executor =
        groupExecutor != null
            ? groupExecutor
            : tasks.getFirst().hasExecutor() ? tasks.getFirst().getExecutor() : null;
    if (executor != null) {
      Container running = machine.running(framework.id, executor.getExecutorId().getValue());
      if (!isValidId(executor.getExecutorId().getValue())) {
        return "Executor ID is invalid: '"
            + executor.getExecutorId().getValue()
            + "' contains invalid characters";
      } else if (running == null) {
        needed.add(Amounts.of(executor.getResourcesList()));
      } else if (!running.info.equals(executor)) {
        return "ExecutorInfo is not compatible with existing ExecutorInfo with same ExecutorID";
      }
    }
    if (!offered.contains(needed)) {
      return "Total resources "
          + needed.toJson()
          + " required by task and its executor is more than available "
          + offered.toJson();
    }
    offered.subtract(needed);
    return null;
  }

  private static boolean isValidId(String id) {
    return id.matches("[^/\\\\\\p{Cntrl}]{1,255}") && !id.equals(".") && !id.equals("..");
  }
}
