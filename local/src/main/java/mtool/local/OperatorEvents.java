package mtool.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.mesos.v1.Protos.TaskStatus;

/** The master's event stream, in JSON, with the events about tasks only. */
final class OperatorEvents {
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  private final Set<EventStream<JsonNode>> subscribers = new CopyOnWriteArraySet<>();

  /** How many statuses there have been. It is read and changed under the machine's lock. */
  long updates;

  void serve(Exchange exchange, Machine machine) {
    EventStream<JsonNode> stream = new EventStream<>();
    synchronized (machine) {
      ObjectNode event = event("SUBSCRIBED");
      event
          .putObject("subscribed")
          .put("heartbeat_interval_seconds", HEARTBEAT.toSeconds())
          .putObject("get_state")
          .set("get_tasks", TaskViews.getTasks("GET_TASKS", machine, "tasks").path("get_tasks"));
      stream.send(event);
      subscribers.add(stream);
    }
    stream.serve(exchange, event("HEARTBEAT"), HEARTBEAT);
    subscribers.remove(stream);
  }

  void added(LocalTask task) {
    subscribers.forEach(
        stream -> {
          ObjectNode event = event("TASK_ADDED");
          event.putObject("task_added").set("task", TaskViews.whole(task));
          stream.send(event);
        });
  }

  void updated(LocalTask task, TaskStatus status) {
    updates++;
    subscribers.forEach(
        stream -> {
          ObjectNode event = event("TASK_UPDATED");
          ObjectNode update = event.putObject("task_updated").put("state", task.state.name());
          update.putObject("framework_id").put("value", task.framework.id);
          update.set("status", TaskViews.tree(status));
          stream.send(event);
        });
  }

  private static ObjectNode event(String type) {
    return TaskViews.JSON.createObjectNode().put("type", type);
  }
}
