package mtool.executor.core;

import static org.apache.mesos.v1.Protos.TaskState.TASK_STAGING;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.function.Supplier;
import mtool.common.StatusLabels;
import org.apache.mesos.v1.Protos.AgentID;
import org.apache.mesos.v1.Protos.FrameworkInfo;
import org.apache.mesos.v1.Protos.Labels;
import org.apache.mesos.v1.Protos.TaskID;
import org.apache.mesos.v1.Protos.TaskInfo;
import org.apache.mesos.v1.Protos.TaskState;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.apache.mesos.v1.executor.Protos.Call;
import org.apache.mesos.v1.executor.Protos.Event;
import org.jspecify.annotations.Nullable;

/** Makes statuses and calls with everything that the agent insists on. */
final class Statuses {
  private final Policy policy;
  private final Supplier<ByteString> uuids;
  private @Nullable AgentID agentId;
  private boolean wantsKilling;

  Statuses(Policy policy, Supplier<ByteString> uuids) {
    this.policy = policy;
    this.uuids = uuids;
  }

  void subscribed(Event.Subscribed subscribed) {
    agentId = subscribed.getAgentInfo().hasId() ? subscribed.getAgentInfo().getId() : null;
    wantsKilling = false;
    for (FrameworkInfo.Capability capability :
        subscribed.getFrameworkInfo().getCapabilitiesList()) {
      wantsKilling |= capability.getType() == FrameworkInfo.Capability.Type.TASK_KILLING_STATE;
    }
  }

  /** Whether the framework understands TASK_KILLING. */
  boolean wantsKilling() {
    return wantsKilling;
  }

  TaskStatus.Builder status(String taskId, TaskState state, String dir, Moment now) {
    if (state == TASK_STAGING) {
      throw new IllegalArgumentException("an executor may not send TASK_STAGING");
    }
    TaskStatus.Builder status =
        TaskStatus.newBuilder()
            .setTaskId(TaskID.newBuilder().setValue(taskId))
            .setState(state)
            .setSource(TaskStatus.Source.SOURCE_EXECUTOR)
            .setExecutorId(policy.executorId())
            .setUuid(uuids.get())
            .setTimestamp(now.epochSeconds())
            .setLabels(Labels.newBuilder().addLabels(StatusLabels.of(StatusLabels.DIR, dir)));
    return agentId == null ? status : status.setAgentId(agentId);
  }

  Call update(TaskStatus status) {
    return call(Call.Type.UPDATE).setUpdate(Call.Update.newBuilder().setStatus(status)).build();
  }

  Call subscribe(List<TaskInfo> tasks, List<TaskStatus> updates) {
    Call.Subscribe.Builder subscribe = Call.Subscribe.newBuilder().addAllUnacknowledgedTasks(tasks);
    for (TaskStatus status : updates) {
      subscribe.addUnacknowledgedUpdates(Call.Update.newBuilder().setStatus(status));
    }
    return call(Call.Type.SUBSCRIBE).setSubscribe(subscribe.buildPartial()).buildPartial();
  }

  private Call.Builder call(Call.Type type) {
    return Call.newBuilder()
        .setType(type)
        .setFrameworkId(policy.frameworkId())
        .setExecutorId(policy.executorId());
  }
}
