package mtool.cli.run;

import static java.util.Objects.requireNonNull;
import static org.apache.mesos.v1.Protos.TaskState.TASK_STAGING;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Master;
import mtool.cli.cluster.Status;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.net.Credentials;
import mtool.cli.net.StatusFailure;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;
import mtool.common.Durations;
import mtool.common.Signals;
import mtool.common.StatusLabels;
import org.apache.mesos.v1.Protos.ContainerID;
import org.apache.mesos.v1.Protos.TaskID;
import org.apache.mesos.v1.Protos.TaskState;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.apache.mesos.v1.scheduler.Protos.Call;
import org.apache.mesos.v1.scheduler.Protos.Event;
import org.jspecify.annotations.Nullable;

/** Carries a run through: feeds its scheduler, and records each step before acting on it. */
public final class Driver implements SchedulerLink.Listener {
  /** How far this client takes the run. */
  public enum Mode {
    FOREGROUND,
    DETACH,
    KILL
  }

  private static final long TICK = 200;
  private static final long LONGEST_PAUSE = 8_000;

  private final Cluster cluster;
  private final Terminal terminal;
  private final Run run;
  private final Mode mode;
  private final Consumer<Run> journal;
  private final Scheduler scheduler;
  private final RunOutput output;
  private final BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
  private @Nullable SchedulerLink link;
  private boolean subscribed;
  private boolean everSubscribed;
  private int failures;
  private int interrupts;
  private long subscribeAt = Long.MIN_VALUE;
  private @Nullable Integer leaveWith;

  /** {@code cause} says in a line why a task ended. */
  public Driver(
      Cluster cluster,
      Terminal terminal,
      Run run,
      Mode mode,
      Consumer<Run> journal,
      Function<Task, String> cause) {
    this.cluster = cluster;
    this.terminal = terminal;
    this.run = run;
    this.mode = mode;
    this.journal = journal;
    this.scheduler = new Scheduler(run);
    this.output =
        new RunOutput(
            cluster, terminal, run, mode == Mode.FOREGROUND, cause, () -> queue.add(() -> {}));
  }

  /** Returns the exit code. */
  public int drive() {
    try (SignalTrap _ = new SignalTrap("INT", () -> queue.add(this::interrupted));
        SignalTrap _ =
            new SignalTrap("TERM", () -> queue.add(() -> leaveWith = 128 + Signals.TERM));
        SignalTrap _ = new SignalTrap("HUP", () -> queue.add(() -> leaveWith = 128 + 1))) {

      run.instances.forEach(
          instance ->
              instance.statuses.stream()
                  .filter(TaskStatus::hasSource)
                  .forEach(status -> output.show(run.task(instance, status))));
      loop();
    } catch (InterruptedException _) {
      throw new CancellationException();
    } finally {
      disconnect();
      if (!run.isDone() && !run.frameworkId.isEmpty()) {
        String name = Text.shellWord(run.name());
        terminal.remark(
            run.name()
                + " stays on the cluster for up to "
                + Durations.format(run.job.failoverTimeout())
                + ". 'mtool attach "
                + name
                + "' picks it up, and 'mtool kill "
                + name
                + "' ends it.");
      }
    }
    if (leaveWith != null) {
      return leaveWith;
    }
    if (run.isDone() && run.job.count() > 1) {
      terminal.remark(run.name() + ": " + run.summary());
    }
    return mode == Mode.FOREGROUND || (mode == Mode.DETACH && run.isDone()) ? run.exitCode() : 0;
  }

  @Override
  public void received(SchedulerLink from, Event event) {
    queue.add(
        () -> {
          if (!from.equals(link)) {
            return;
          }
          if (event.getType() == Event.Type.ERROR) {
            refused(event.getError().getMessage());
          } else if (event.getType() == Event.Type.SUBSCRIBED) {
            if (failures > 0) {
              terminal.remark("subscribed again");
            }
            subscribed = true;
            everSubscribed = true;
            failures = 0;
          }
          scheduler.received(event, now());
        });
  }

  @Override
  public void lost(SchedulerLink from, Failure why) {
    queue.add(
        () -> {
          if (from.equals(link)) {
            lost(why);
          }
        });
  }

  private void lost(Failure why) {
    if (!everSubscribed || (!subscribed && why.exit == Exit.REFUSED)) {
      throw why instanceof StatusFailure answer && answer.status == 400
          ? Failure.usage(why.getMessage())
          : why;
    }
    if (failures == 0) {
      terminal.remark("lost the master, and will subscribe again: " + why.getMessage());
    }
    disconnect();
    subscribeAt = now() + Math.min(LONGEST_PAUSE, 250L << Math.min(failures++, 6));
  }

  private void loop() throws InterruptedException {
    while (leaveWith == null) {
      carryOut(scheduler.settle(now()));
      boolean printed = isPrinted();
      // A subscription that is under way makes a framework, which must then be torn down.
      if ((run.isDone() && link == null && printed)
          || (mode == Mode.DETACH && subscribed && !run.isOver() && allStarted())) {
        return;
      }
      if (link == null && !run.isDone() && now() >= subscribeAt) {
        Credentials credentials = cluster.master.server.credentials();
        link =
            new SchedulerLink(
                cluster.master.server,
                run.job.frameworkInfo(
                    run.frameworkId, credentials == null ? null : credentials.principal()),
                this);
      }
      Optional.ofNullable(queue.poll(TICK, TimeUnit.MILLISECONDS)).ifPresent(Runnable::run);
      runQueued();
    }
    // Record what has been heard, and above all a wish to kill, but launch nothing more.
    disconnect();
    carryOut(scheduler.settle(now()));
  }

  private boolean isPrinted() {
    try {
      return output.isDone();
    } catch (Terminal.ClosedPipe closed) {
      // Ctrl-C ends a "| tee" too, and the kill must still be seen through.
      runQueued();
      if (!run.killWanted) {
        throw closed;
      }
      return true;
    }
  }

  private void runQueued() {
    for (Runnable work = queue.poll(); work != null; work = queue.poll()) {
      work.run();
    }
  }

  private boolean allStarted() {
    return run.instances.stream()
        .allMatch(
            instance ->
                !instance.isWaiting()
                    && instance.statuses.stream()
                        .noneMatch(status -> status.getState() == TASK_STAGING));
  }

  private void carryOut(Step step) {
    if (step.changed) {
      journal.accept(run);
    }
    step.news.forEach(output::show);
    step.remarks.forEach(terminal::remark);
    try {
      for (Call.Builder call : step.calls) {
        requireNonNull(link).send(call, run.frameworkId);
        if (call.getType() == Call.Type.TEARDOWN) {
          disconnect();
          scheduler.frameworkRemoved(
              Map.of(), "its framework was torn down before it confirmed the kill");
          carryOut(scheduler.settle(now()));
        }
      }
    } catch (Failure failure) {
      // What was not sent is made up for by reconciling. A 403 only means that we are not
      // subscribed.
      lost(failure);
    }
  }

  private void refused(String why) {
    if (!why.contains("Framework has been removed")) {
      throw new Failure(
          why.contains("failed over")
              ? Exit.NOT_RUN
              : why.contains("uthoriz") || why.contains("uthentic") ? Exit.REFUSED : Exit.USAGE,
          why.contains("failed over")
              ? "another client has taken " + run.name() + " over"
              : "the master refuses the run: " + why);
    }
    disconnect();
    Map<String, TaskStatus> endings = new HashMap<>();
    if (!run.isOver()) {
      terminal.remark(
          "the master has removed the framework of "
              + run.name()
              + ": its failover timeout passed, or it was torn down");
      cluster
          .master
          .tasks(Master.Query.all(run.frameworkId), Task::isTerminal)
          .forEach(task -> endings.put(task.id(), ending(task)));
    }
    scheduler.frameworkRemoved(endings, "its framework was removed");
  }

  private static TaskStatus ending(Task task) {
    TaskStatus.Builder status =
        TaskStatus.newBuilder()
            .setTaskId(TaskID.newBuilder().setValue(task.id()))
            .setState(TaskState.valueOf(task.state()))
            .setTimestamp(task.ended());
    if (!task.container().isEmpty()) {
      ContainerID container = ContainerID.newBuilder().setValue(task.container()).build();
      status
          .getContainerStatusBuilder()
          .setContainerId(
              task.statuses().stream().anyMatch(Status::nested)
                  ? container.toBuilder().setParent(container).build()
                  : container);
    }
    Map<String, String> labels = new LinkedHashMap<>();
    task.statuses().forEach(each -> labels.putAll(each.labels()));
    labels.forEach(
        (key, value) -> status.getLabelsBuilder().addLabels(StatusLabels.of(key, value)));
    return status.build();
  }

  private void interrupted() {
    interrupts++;
    scheduler.kill(interrupts > 1);
    if ((run.isDone() && link == null) || (interrupts > 1 && !subscribed)) {
      leaveWith = 128 + 2;
    } else if (interrupts == 1) {
      terminal.remark("killing " + run.name() + "; press Ctrl-C again to stop waiting for it");
    }
  }

  private void disconnect() {
    if (link != null) {
      link.close();
    }
    link = null;
    subscribed = false;
    scheduler.disconnected();
  }

  private static long now() {
    return System.nanoTime() / 1_000_000;
  }
}
