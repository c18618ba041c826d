package mtool.cli.run;

import static org.apache.mesos.v1.Protos.TaskState.TASK_DROPPED;
import static org.apache.mesos.v1.Protos.TaskState.TASK_FAILED;
import static org.apache.mesos.v1.Protos.TaskState.TASK_FINISHED;
import static org.apache.mesos.v1.Protos.TaskState.TASK_GONE;
import static org.apache.mesos.v1.Protos.TaskState.TASK_KILLING;
import static org.apache.mesos.v1.Protos.TaskState.TASK_RUNNING;
import static org.apache.mesos.v1.Protos.TaskState.TASK_STAGING;
import static org.apache.mesos.v1.Protos.TaskState.TASK_STARTING;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import mtool.cli.cluster.Status;
import mtool.cli.failure.Exit;
import mtool.common.EndCause;
import mtool.common.ExitStatus;
import mtool.common.StatusLabels;
import mtool.common.TaskStates;
import org.apache.mesos.v1.Protos.TaskState;
import org.apache.mesos.v1.Protos.TaskStatus;

/** One of a run's instances: waiting for an offer, launched, or over. */
final class Instance {
  private static final List<TaskState> PROGRESS =
      List.of(TASK_STAGING, TASK_STARTING, TASK_RUNNING, TASK_KILLING);

  final int index;
  int launches;
  int retriesUsed;

  /** It was waiting when the run was killed or gave up on offers. */
  boolean cancelled;

  String frameworkId = "";

  /** The newest status of each task of the current launch. One with no source is our own note. */
  final List<TaskStatus> statuses = new ArrayList<>();

  Instance(int index) {
    this.index = index;
  }

  boolean isWaiting() {
    return statuses.isEmpty() && !cancelled;
  }

  boolean isOver() {
    return !isWaiting()
        && statuses.stream().allMatch(status -> TaskStates.isTerminal(status.getState()));
  }

  /** Whether Mesos has said nothing of this launch, so that it may never have got it. */
  boolean isUnconfirmed() {
    return statuses.stream().noneMatch(TaskStatus::hasSource);
  }

  /** Whether the cluster lost it, and no task of it failed by itself. */
  boolean isLost() {
    return statuses.stream().anyMatch(Instance::isLoss)
        && statuses.stream()
            .noneMatch(status -> status.getState() == TASK_FAILED && !isLoss(status));
  }

  static boolean isLoss(TaskStatus status) {
    return switch (status.getState()) {
      case TASK_LOST, TASK_DROPPED, TASK_GONE, TASK_GONE_BY_OPERATOR -> true;
      case TASK_KILLED ->
          status.getReason() == TaskStatus.Reason.REASON_AGENT_DRAINING
              || EndCause.of(StatusLabels.asMap(status.getLabels()).get(StatusLabels.CAUSE))
                  == EndCause.AGENT_LOST;
      default -> false;
    };
  }

  TaskStatus status(String taskId) {
    return statuses.stream()
        .filter(status -> status.getTaskId().getValue().equals(taskId))
        .findAny()
        .orElseThrow();
  }

  /** Records a status, and returns false for a repeat or a late one. An ending never reopens. */
  boolean record(TaskStatus update) {
    TaskStatus old = status(update.getTaskId().getValue());
    int from = PROGRESS.indexOf(old.getState());
    int to = PROGRESS.indexOf(update.getState());
    boolean healthNews =
        update.hasHealthy()
            && (!old.hasHealthy() || old.getHealthy() != update.getHealthy())
            && update.getTimestamp() >= old.getTimestamp();
    if (TaskStates.isTerminal(old.getState())
        || (to >= 0 && to < from)
        || (update.getState() == old.getState() && old.hasSource() && !healthNews)) {
      return false;
    }
    TaskStatus.Builder kept =
        update.toBuilder()
            .clearData()
            .clearUuid()
            .setAgentId(old.getAgentId())
            .setSource(update.getSource());
    // The agent's own statuses name neither the container nor the folder, and reading output needs
    // both.
    if (!update.getContainerStatus().hasContainerId()) {
      kept.setContainerStatus(old.getContainerStatus());
    }
    if (update.getLabels().getLabelsCount() == 0) {
      kept.setLabels(old.getLabels());
    }
    statuses.set(statuses.indexOf(old), kept.build());
    return true;
  }

  /** The status that tells how it ended: a task that failed by itself rather than its siblings. */
  Optional<TaskStatus> ending() {
    return statuses.stream()
        .min(
            Comparator.comparingInt(
                status ->
                    switch (status.getState()) {
                      case TASK_FINISHED -> 2;
                      case TASK_KILLED -> 1;
                      default -> 0;
                    }));
  }

  int exitCode() {
    TaskStatus ending = ending().orElse(null);
    if (ending == null) {
      return Exit.NOT_RUN.code;
    }
    ExitStatus exit = Status.of(ending).exit();
    return exit != null
        ? exit.shellCode()
        : ending.getState() == TASK_FINISHED ? 0 : Exit.NOT_RUN.code;
  }
}
