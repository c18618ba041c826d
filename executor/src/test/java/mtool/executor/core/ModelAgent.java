package mtool.executor.core;

import static org.apache.mesos.v1.Protos.TaskState.TASK_KILLING;
import static org.apache.mesos.v1.Protos.TaskState.TASK_RUNNING;
import static org.apache.mesos.v1.Protos.TaskState.TASK_STARTING;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import mtool.common.TaskStates;
import org.apache.mesos.v1.Protos.TaskState;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.apache.mesos.v1.executor.Protos.Call;
import org.apache.mesos.v1.executor.Protos.Event;

/** An agent behind a bad network. It checks the updates that reach it, and keeps their endings. */
final class ModelAgent {
  private static final List<TaskState> ORDER = List.of(TASK_STARTING, TASK_RUNNING, TASK_KILLING);

  final Map<String, TaskStatus> endings = new HashMap<>();
  boolean faulty = true;
  boolean up = true;

  private final Schedule schedule;
  private final Consumer<Input> executor;
  private final Map<ByteString, TaskStatus> received = new HashMap<>();
  private final Map<String, TaskStatus> newest = new HashMap<>();
  private final List<Event> queued = new ArrayList<>();
  private int connection;
  private boolean streaming;
  private boolean silent;
  private long streamBusyUntil;
  private long callsBusyUntil;

  ModelAgent(Schedule schedule, Consumer<Input> executor) {
    this.schedule = schedule;
    this.executor = executor;
  }

  void subscribe(Call call) {
    int attempt = ++connection;
    streaming = false;
    schedule.after(
        delay(),
        () -> {
          if (attempt != connection || fault(0.05)) {
            return;
          }
          if (!up || fault(0.1)) {
            executor.accept(new Input.Disconnected(Input.Loss.BROKEN, "503"));
            return;
          }
          streaming = true;
          silent = false;
          send(Events.subscribed(true));
          call.getSubscribe()
              .getUnacknowledgedUpdatesList()
              .forEach(update -> take(update.getStatus()));
          queued.forEach(this::send);
          queued.clear();
        });
  }

  /** Calls share a connection, so they can be late or lost but never overtake each other. */
  void update(TaskStatus status) {
    int sentOn = connection;
    callsBusyUntil = Math.max(callsBusyUntil, schedule.now + delay());
    schedule.after(
        callsBusyUntil - schedule.now,
        () -> {
          if (sentOn != connection || !up || fault(0.15)) {
            return;
          }
          if (fault(0.02)) {
            executor.accept(new Input.UpdateRefused("400"));
          } else {
            take(status);
          }
        });
  }

  void send(Event event) {
    if (!streaming) {
      queued.add(event);
      return;
    }
    int sentOn = connection;
    streamBusyUntil = Math.max(streamBusyUntil, schedule.now + delay());
    if (!silent) {
      schedule.after(
          streamBusyUntil - schedule.now,
          () -> {
            if (sentOn == connection) {
              executor.accept(new Input.FromAgent(event));
            }
          });
    }
  }

  /** The stream delivers nothing more, and nobody is told. */
  void fallSilent() {
    silent = true;
  }

  void crash() {
    up = false;
    streaming = false;
    connection++;
    executor.accept(new Input.Disconnected(Input.Loss.BROKEN, "reset"));
  }

  private void take(TaskStatus status) {
    String id = status.getTaskId().getValue();
    TaskStatus original = received.putIfAbsent(status.getUuid(), status);
    Simulation.require(
        original == null || original.equals(status), "a resend differs from its original");
    if (original == null) {
      TaskStatus before = newest.put(id, status);
      Simulation.require(!endings.containsKey(id), "an update came after the ending of " + id);
      Simulation.require(
          before == null
              ? status.getState() == TASK_STARTING || rank(status) == ORDER.size()
              : rank(before) <= rank(status) && before.getTimestamp() <= status.getTimestamp(),
          "updates of " + id + " are out of order");
      if (TaskStates.isTerminal(status.getState())) {
        endings.put(id, status);
      }
    }
    for (int copies = fault(0.15) ? 0 : fault(0.1) ? 2 : 1; copies > 0 && streaming; copies--) {
      send(Events.acknowledged(status));
    }
    if (fault(0.03) && streaming) {
      send(
          Events.acknowledged(
              status.toBuilder().setUuid(ByteString.copyFromUtf8("sixteen unknowns")).build()));
      send(Event.getDefaultInstance());
    }
  }

  private static int rank(TaskStatus status) {
    return ORDER.contains(status.getState()) ? ORDER.indexOf(status.getState()) : ORDER.size();
  }

  private boolean fault(double probability) {
    return faulty && schedule.chance(probability);
  }

  private long delay() {
    return schedule.within(fault(0.1) ? 3 : 0.02);
  }
}
