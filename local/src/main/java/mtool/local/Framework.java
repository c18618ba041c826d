package mtool.local;

import static org.apache.mesos.v1.Protos.TaskState.TASK_LOST;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.mesos.v1.Protos.FrameworkInfo;
import org.apache.mesos.v1.Protos.TaskState;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.apache.mesos.v1.scheduler.Protos.Event;
import org.jspecify.annotations.Nullable;

/** A scheduler, as the master knows it. */
final class Framework {
  private static final int REMEMBERED_TASKS = 1000;

  final String id;
  final double registered = Machine.now();

  /** Tasks whose ending is not yet acknowledged, by id. */
  final Map<String, LocalTask> tasks = new LinkedHashMap<>();

  final Deque<LocalTask> completed = new ArrayDeque<>();
  FrameworkInfo info;
  @Nullable EventStream<Event> stream;
  String streamId = "";
  double unregistered;
  boolean suppressed;

  /** What it last refused, which it is not offered again before the time that it gave. */
  Amounts refused = new Amounts();

  double refusedUntil;

  Framework(String id, FrameworkInfo info) {
    this.id = id;
    this.info = info;
  }

  boolean isRemoved() {
    return unregistered > 0;
  }

  String role() {
    return info.getRolesCount() > 0 ? info.getRoles(0) : "*";
  }

  /** A framework that is not partition-aware hears of every loss as TASK_LOST. */
  TaskState lostAs(TaskState state) {
    boolean aware =
        info.getCapabilitiesList().stream()
            .anyMatch(
                capability ->
                    capability.getType() == FrameworkInfo.Capability.Type.PARTITION_AWARE);
    return aware ? state : TASK_LOST;
  }

  void send(Event.Builder event) {
    if (stream != null) {
      stream.send(event.build());
    }
  }

  void send(TaskStatus status) {
    send(
        Event.newBuilder()
            .setType(Event.Type.UPDATE)
            .setUpdate(Event.Update.newBuilder().setStatus(status)));
  }

  void complete(LocalTask task) {
    tasks.remove(task.id());
    completed.add(task);
    if (completed.size() > REMEMBERED_TASKS) {
      completed.removeFirst();
    }
  }
}
