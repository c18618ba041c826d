package mtool.cli.run;

import static java.util.Objects.requireNonNull;
import static org.apache.mesos.v1.Protos.TaskState.TASK_FAILED;
import static org.apache.mesos.v1.Protos.TaskState.TASK_FINISHED;
import static org.apache.mesos.v1.Protos.TaskState.TASK_GONE;
import static org.apache.mesos.v1.Protos.TaskState.TASK_KILLED;
import static org.apache.mesos.v1.Protos.TaskState.TASK_LOST;
import static org.apache.mesos.v1.Protos.TaskState.TASK_RUNNING;
import static org.apache.mesos.v1.Protos.TaskState.TASK_STAGING;
import static org.apache.mesos.v1.Protos.TaskState.TASK_STARTING;
import static org.apache.mesos.v1.Protos.TaskState.TASK_UNKNOWN;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import mtool.common.TaskStates;
import org.apache.mesos.v1.Protos.TaskState;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.apache.mesos.v1.scheduler.Protos.Call;
import org.apache.mesos.v1.scheduler.Protos.Event;

/** Decides what a run does next. It does no I/O, and is handed the time in milliseconds. */
final class Scheduler {
  private static final long FIRST_RECONCILE_PAUSE = 1_000;
  private static final long LONGEST_RECONCILE_PAUSE = 60_000;
  private static final long KILL_AGAIN = 5_000;

  /** A task on an agent that is cut off never confirms a kill. The teardown takes care of it. */
  private static final long KILL_PATIENCE = 30_000;

  /**
   * Rounds for which the master's bare word on an ending is ignored, in hope of the real update.
   */
  private static final int ROUNDS_FOR_REAL_ENDING = 5;

  private final Run run;
  private final OfferDesk desk;
  private final Map<String, Instance> byTaskId = new HashMap<>();
  private final Set<String> unaccounted = new LinkedHashSet<>();
  private Step step = new Step();
  private boolean subscribed;
  private int rounds;
  private long reconcileAt;
  private long killAt;
  private long killBy = Long.MAX_VALUE;

  Scheduler(Run run) {
    this.run = run;
    this.desk = new OfferDesk(run);
    run.instances.forEach(this::index);
  }

  void received(Event event, long now) {
    switch (event.getType()) {
      case SUBSCRIBED -> {
        step.changed |= run.frameworkId.isEmpty();
        run.frameworkId = event.getSubscribed().getFrameworkId().getValue();
        subscribed = true;
        desk.subscribed(now);
        unaccounted.clear();
        reconcileAt = now;
        killAt = now;
        if (!byTaskId.isEmpty()) {
          // With no task named, the master lists all that it knows, strays among them.
          step.call(Call.Type.RECONCILE).getReconcileBuilder();
        }
      }
      case OFFERS -> event.getOffers().getOffersList().forEach(desk::offered);
      case RESCIND -> desk.rescinded(event.getRescind().getOfferId());
      case UPDATE -> updated(event.getUpdate().getStatus());
      default -> {}
    }
  }

  void disconnected() {
    subscribed = false;
    step.calls.clear();
  }

  /** Asks for the run to be killed. Asked again, it no longer waits for the tasks to confirm. */
  void kill(boolean impatient) {
    run.killWanted = true;
    step.changed = true;
    if (impatient) {
      killBy = 0;
    }
  }

  /** The framework is gone, and its tasks with it. The master may still know how they ended. */
  void frameworkRemoved(Map<String, TaskStatus> endings, String why) {
    for (TaskStatus live : liveTasks()) {
      TaskStatus ending =
          endings.getOrDefault(
              live.getTaskId().getValue(),
              live.toBuilder()
                  .setState(TASK_KILLED)
                  .setMessage(why)
                  .setReason(TaskStatus.Reason.REASON_FRAMEWORK_REMOVED)
                  .setTimestamp(0)
                  .build());
      record(requireNonNull(byTaskId.get(live.getTaskId().getValue())), ending);
    }
    run.frameworkId = "";
    step.changed = true;
    disconnected();
  }

  /** Call it after each batch of events, and now and then when there are none. */
  Step settle(long now) {
    if (run.killWanted) {
      for (Instance instance : run.instances) {
        step.changed |= instance.isWaiting();
        instance.cancelled |= instance.isWaiting();
      }
    }
    if (subscribed) {
      // Before any launch of this step, which the master could not know of yet.
      reconcile(now);
      desk.settle(step, now).forEach(this::index);
      if (run.killWanted) {
        killTasks(now);
      }
      if (run.isOver() || now >= killBy) {
        step.call(Call.Type.TEARDOWN);
      }
    }
    Step done = step;
    step = new Step();
    return done;
  }

  private void updated(TaskStatus status) {
    if (status.hasUuid()) {
      step.call(Call.Type.ACKNOWLEDGE)
          .getAcknowledgeBuilder()
          .setAgentId(status.getAgentId())
          .setTaskId(status.getTaskId())
          .setUuid(status.getUuid());
    }
    String id = status.getTaskId().getValue();
    Instance instance = byTaskId.get(id);
    TaskState state = status.getState();
    if (instance == null || (instance.isOver() && Instance.isLoss(instance.status(id)))) {
      if (state == TASK_STAGING || state == TASK_STARTING || state == TASK_RUNNING) {
        step.remarks.add("killing " + id + ", which is not a task that this run is waiting for");
        step.call(Call.Type.KILL).getKillBuilder().setTaskId(status.getTaskId());
      }
      return;
    }
    boolean reconciled = status.getReason() == TaskStatus.Reason.REASON_RECONCILIATION;
    if (reconciled
        && (state == TASK_FINISHED || state == TASK_FAILED || state == TASK_KILLED)
        && rounds < ROUNDS_FOR_REAL_ENDING) {
      return;
    }
    unaccounted.remove(id);
    // Had it run, the master would hold its updates until we acknowledged them.
    boolean neverArrived =
        reconciled && (state == TASK_GONE || status.getMessage().contains("unknown to the agent"));
    boolean mayBeForgotten = reconciled && outlastedFramework(instance.status(id), status);
    if (instance.isUnconfirmed()
        && ((neverArrived && !mayBeForgotten)
            || (status.hasReason()
                && status.getReason() == TaskStatus.Reason.REASON_INVALID_OFFERS))) {
      launchAgain(instance);
      return;
    }
    record(
        instance, state == TASK_UNKNOWN ? status.toBuilder().setState(TASK_LOST).build() : status);
    if (!instance.isOver() || !instance.isLost() || run.killWanted) {
      return;
    }
    if (mayBeForgotten) {
      step.remarks.add(
          id
              + " was last heard of before the failover timeout, so it may have run and been forgotten. It is not launched again.");
    } else if (instance.retriesUsed < run.job.retries()) {
      instance.retriesUsed++;
      step.remarks.add(
          id
              + " was lost; launching it again (retry "
              + instance.retriesUsed
              + " of "
              + run.job.retries()
              + ")");
      launchAgain(instance);
    }
  }

  /**
   * Whether the framework may have timed out since the task was last heard of. A master forgets
   * that in time, takes the framework back, and calls even a task that finished GONE.
   */
  private boolean outlastedFramework(TaskStatus known, TaskStatus answer) {
    double silence =
        answer.getTimestamp() - Math.max(known.getTimestamp(), run.createdMillis / 1e3);
    return silence * 1e3 > run.job.failoverTimeout().toMillis();
  }

  private void record(Instance instance, TaskStatus status) {
    if (instance.record(status)) {
      step.changed = true;
      step.news.add(run.task(instance, instance.status(status.getTaskId().getValue())));
    }
  }

  private void launchAgain(Instance instance) {
    for (TaskStatus status : instance.statuses) {
      byTaskId.remove(status.getTaskId().getValue());
      unaccounted.remove(status.getTaskId().getValue());
    }
    instance.statuses.clear();
    step.changed = true;
  }

  /** Asks after every live task until each is accounted for, and then again once a minute. */
  private void reconcile(long now) {
    if (now < reconcileAt) {
      return;
    }
    List<TaskStatus> live = liveTasks();
    if (unaccounted.isEmpty()) {
      rounds = 0;
      live.forEach(status -> unaccounted.add(status.getTaskId().getValue()));
    }
    live.removeIf(status -> !unaccounted.contains(status.getTaskId().getValue()));
    if (live.isEmpty()) {
      unaccounted.clear();
      reconcileAt = now + LONGEST_RECONCILE_PAUSE;
      return;
    }
    Call.Reconcile.Builder call = step.call(Call.Type.RECONCILE).getReconcileBuilder();
    live.forEach(
        status ->
            call.addTasksBuilder().setTaskId(status.getTaskId()).setAgentId(status.getAgentId()));
    // A marker, so that a round that is all answered is followed by the long pause.
    unaccounted.add("");
    reconcileAt =
        now + Math.min(LONGEST_RECONCILE_PAUSE, FIRST_RECONCILE_PAUSE << Math.min(rounds++, 6));
  }

  private void killTasks(long now) {
    long grace =
        run.job.tasks().stream()
            .mapToLong(task -> task.getKillPolicy().getGracePeriod().getNanoseconds() / 1_000_000)
            .max()
            .orElse(0);
    killBy = Math.min(killBy, now + grace + KILL_PATIENCE);
    if (now >= killAt) {
      killAt = now + KILL_AGAIN;
      liveTasks()
          .forEach(
              status ->
                  step.call(Call.Type.KILL)
                      .getKillBuilder()
                      .setTaskId(status.getTaskId())
                      .setAgentId(status.getAgentId()));
    }
  }

  private List<TaskStatus> liveTasks() {
    return run.instances.stream()
        .flatMap(instance -> instance.statuses.stream())
        .filter(status -> !TaskStates.isTerminal(status.getState()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private void index(Instance instance) {
    instance.statuses.forEach(status -> byTaskId.put(status.getTaskId().getValue(), instance));
  }
}
