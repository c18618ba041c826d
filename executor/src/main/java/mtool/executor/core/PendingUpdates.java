package mtool.executor.core;

import static org.apache.mesos.v1.Protos.TaskState.TASK_RUNNING;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.jspecify.annotations.Nullable;

/**
 * One task's updates that the agent has not acknowledged, oldest first. One is in flight at a time,
 * since the agent would take a late resend for news.
 */
final class PendingUpdates {
  private static final long FIRST_PAUSE = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_PAUSE = TimeUnit.SECONDS.toNanos(8);

  private final List<TaskStatus> queue = new ArrayList<>();
  private @Nullable ByteString inFlight;
  private long pause;
  private long resendAt;
  private int resends;

  void add(TaskStatus status) {
    if (status.getState() == TASK_RUNNING && status.hasReason()) {
      // A check that flaps while the agent is away must not pile up results.
      queue.removeIf(
          old ->
              old.hasReason()
                  && old.getReason() == status.getReason()
                  && !old.getUuid().equals(inFlight));
    }
    queue.add(status);
  }

  List<TaskStatus> all() {
    return Collections.unmodifiableList(queue);
  }

  boolean isEmpty() {
    return queue.isEmpty();
  }

  /** How often the update in flight was sent again without an acknowledgement. */
  int resends() {
    return resends;
  }

  /** The agent takes updates in order, so an acknowledgement covers the earlier ones too. */
  boolean acknowledge(ByteString uuid) {
    int index = indexOf(uuid);
    queue.subList(0, index + 1).clear();
    if (inFlight != null && indexOf(inFlight) < 0) {
      inFlight = null;
      resends = 0;
    }
    return index >= 0;
  }

  /** A subscription delivered these. Only the newest of them may be sent again. */
  void delivered(Set<ByteString> uuids, long now) {
    for (TaskStatus status : queue) {
      if (uuids.contains(status.getUuid())) {
        takeOff(status, now);
      }
    }
  }

  /** The update to send now, if there is one. */
  @Nullable TaskStatus due(long now) {
    if (now < deadline()) {
      return null;
    }
    if (inFlight == null) {
      takeOff(queue.getFirst(), now);
      return queue.getFirst();
    }
    resends++;
    pause = Math.min(2 * pause, LONGEST_PAUSE);
    resendAt = now + pause;
    return queue.get(indexOf(inFlight));
  }

  long deadline() {
    if (queue.isEmpty()) {
      return Moment.NEVER;
    }
    return inFlight == null ? 0 : resendAt;
  }

  private void takeOff(TaskStatus status, long now) {
    inFlight = status.getUuid();
    resends = 0;
    pause = FIRST_PAUSE;
    resendAt = now + pause;
  }

  private int indexOf(ByteString uuid) {
    int index = queue.size() - 1;
    while (index >= 0 && !queue.get(index).getUuid().equals(uuid)) {
      index--;
    }
    return index;
  }
}
