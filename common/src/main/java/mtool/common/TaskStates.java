package mtool.common;

import org.apache.mesos.v1.Protos.TaskState;

/** Which of Mesos's task states are endings. */
public final class TaskStates {
  private TaskStates() {}

  public static boolean isTerminal(TaskState state) {
    return isTerminal(state.name());
  }

  /** Takes a name such as TASK_FAILED. UNREACHABLE and UNKNOWN are not endings. */
  public static boolean isTerminal(String state) {
    return switch (state) {
      case "TASK_FINISHED",
          "TASK_FAILED",
          "TASK_KILLED",
          "TASK_ERROR",
          "TASK_LOST",
          "TASK_DROPPED",
          "TASK_GONE",
          "TASK_GONE_BY_OPERATOR" ->
          true;
      default -> false;
    };
  }
}
