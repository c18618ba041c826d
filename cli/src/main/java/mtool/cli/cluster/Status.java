package mtool.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.Map;
import mtool.cli.term.JsonOut;
import mtool.common.ExitStatus;
import mtool.common.StatusLabels;
import org.apache.mesos.v1.Protos.ContainerID;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.jspecify.annotations.Nullable;

/**
 * One status of a task. A text that is missing or hidden is empty.
 *
 * @param time seconds since 1970, or 0 if the sender gave none
 * @param container the executor's container, which names the run's folder
 * @param nested whether the task has a container of its own within that one
 */
public record Status(
    String state,
    double time,
    @Nullable Boolean healthy,
    Map<String, String> labels,
    String container,
    boolean nested,
    String message,
    String reason) {
  /** Reads the read-only endpoints' form, or the v1 API's. */
  static Status of(JsonNode json) {
    JsonNode own = json.path("container_status").path("container_id");
    JsonNode root = own;
    while (root.has("parent")) {
      root = root.path("parent");
    }
    return new Status(
        json.path("state").asText().intern(),
        json.path("timestamp").asDouble(),
        json.has("healthy") ? json.path("healthy").asBoolean() : null,
        labels(json.path("labels")),
        root.path("value").asText(),
        own.has("parent"),
        json.path("message").asText(),
        json.path("reason").asText());
  }

  public static Status of(TaskStatus status) {
    ContainerID own = status.getContainerStatus().getContainerId();
    return new Status(
        status.getState().name(),
        status.getTimestamp(),
        status.hasHealthy() ? status.getHealthy() : null,
        StatusLabels.asMap(status.getLabels()),
        (own.hasParent() ? own.getParent() : own).getValue(),
        own.hasParent(),
        status.getMessage(),
        status.hasReason() ? status.getReason().name() : "");
  }

  static Map<String, String> labels(JsonNode json) {
    if (json.isEmpty()) {
      return Map.of();
    }
    Map<String, String> labels = new LinkedHashMap<>();
    for (JsonNode label : json.isArray() ? json : json.path("labels")) {
      labels.put(label.path("key").asText(), label.path("value").asText());
    }
    return labels;
  }

  public ObjectNode toJson() {
    return JsonOut.object()
        .put("state", state)
        .put("time", JsonOut.time(time))
        .put("healthy", healthy)
        .put("reason", JsonOut.orNull(reason))
        .put("message", JsonOut.orNull(message))
        .set("labels", JsonOut.object(labels));
  }

  /** How the process ended, by our executor's labels or else by the message. */
  public @Nullable ExitStatus exit() {
    ExitStatus labelled = ExitStatus.ofLabels(labels);
    return labelled != null || message.isEmpty() ? labelled : ExitStatus.ofMessage(message);
  }
}
