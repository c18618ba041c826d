package mtool.packaging;

import static org.apache.mesos.v1.Protos.TaskState.TASK_RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import mtool.common.TaskStates;
import org.apache.mesos.v1.Protos.TaskStatus;

/** Updates as they arrive, for a test to wait on. */
final class Updates {
  private final List<TaskStatus> all = new ArrayList<>();

  synchronized void add(TaskStatus status) {
    all.add(status);
    notifyAll();
  }

  synchronized List<TaskStatus> of(String id) {
    return all.stream().filter(status -> status.getTaskId().getValue().equals(id)).toList();
  }

  synchronized void clear() {
    all.clear();
  }

  synchronized TaskStatus await(String id, Predicate<TaskStatus> wanted)
      throws InterruptedException {
    for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
        of(id).stream().noneMatch(wanted);
        wait(100)) {
      assertThat(System.nanoTime() - end)
          .as(() -> "waiting for an update of " + id + " after " + of(id))
          .isNegative();
    }
    return of(id).stream().filter(wanted).findFirst().orElseThrow();
  }

  TaskStatus running(String id) throws InterruptedException {
    return await(id, status -> status.getState() == TASK_RUNNING);
  }

  TaskStatus ending(String id) throws InterruptedException {
    return await(id, status -> TaskStates.isTerminal(status.getState()));
  }
}
