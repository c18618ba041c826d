package mtool.local;

import static org.apache.mesos.v1.Protos.TaskState.TASK_STAGING;

import com.google.protobuf.ByteString;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import mtool.common.TaskStates;
import org.apache.mesos.v1.Protos.ContainerID;
import org.apache.mesos.v1.Protos.TaskInfo;
import org.apache.mesos.v1.Protos.TaskState;
import org.apache.mesos.v1.Protos.TaskStatus;

/** A task, with its statuses and the updates that its scheduler has yet to acknowledge. */
final class LocalTask {
  final TaskInfo info;
  final Framework framework;
  final Container container;
  final List<TaskStatus> statuses = new ArrayList<>();
  final Deque<TaskStatus> unacknowledged = new ArrayDeque<>();
  final Set<ByteString> seen = new HashSet<>();
  final ContainerID containerId;
  TaskState state = TASK_STAGING;
  private final OperatorEvents events;

  LocalTask(TaskInfo info, Framework framework, Container container, OperatorEvents events) {
    this.events = events;
    this.info = info;
    this.framework = framework;
    this.container = container;
    ContainerID executors = ContainerID.newBuilder().setValue(container.id).build();
    this.containerId =
        container.kind == Container.Kind.DEFAULT
            ? ContainerID.newBuilder()
                .setValue(UUID.randomUUID().toString())
                .setParent(executors)
                .build()
            : executors;
  }

  String id() {
    return info.getTaskId().getValue();
  }

  boolean isTerminal() {
    return TaskStates.isTerminal(state);
  }

  /** Keeps a status, and forwards it when the scheduler has acknowledged the ones before it. */
  void update(TaskStatus status) {
    record(status);
    unacknowledged.add(status);
    if (unacknowledged.size() == 1) {
      framework.send(status);
    }
  }

  /** As in Mesos, a second status of the same state takes the place of the first. */
  void record(TaskStatus status) {
    if (!statuses.isEmpty() && statuses.getLast().getState() == status.getState()) {
      statuses.removeLast();
    }
    statuses.add(status);
    state = status.getState();
    events.updated(this, status);
  }

  void acknowledge(ByteString uuid) {
    if (!unacknowledged.isEmpty() && unacknowledged.getFirst().getUuid().equals(uuid)) {
      unacknowledged.removeFirst();
      resend();
      if (unacknowledged.isEmpty() && isTerminal()) {
        framework.complete(this);
      }
    }
  }

  void resend() {
    if (!unacknowledged.isEmpty()) {
      framework.send(unacknowledged.getFirst());
    }
  }
}
