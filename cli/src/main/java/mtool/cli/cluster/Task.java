package mtool.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mtool.common.EndCause;
import mtool.common.StatusLabels;
import mtool.common.TaskStates;

/**
 * One run of a task. Its id alone does not name it: an id can be used again.
 *
 * @param customExecutor the executor's id, or empty under the built-in command executor
 */
public record Task(
    String id,
    String name,
    String frameworkId,
    String customExecutor,
    String agentId,
    String state,
    List<Status> statuses,
    Map<String, String> labels,
    Resources resources,
    String role) {
  /** Reads the read-only endpoints' form, or the v1 API's. */
  public static Task of(JsonNode json) {
    List<Status> statuses = new ArrayList<>();
    for (JsonNode status : json.path("statuses")) {
      statuses.add(Status.of(status));
    }
    return new Task(
        id(json, "id", "task_id"),
        json.path("name").asText(),
        id(json, "framework_id", "framework_id").intern(),
        id(json, "executor_id", "executor_id"),
        id(json, "slave_id", "agent_id").intern(),
        json.path("state").asText().intern(),
        statuses,
        Status.labels(json.path("labels")),
        Resources.of(json.path("resources")),
        json.path("role").asText());
  }

  private static String id(JsonNode json, String plain, String wrapped) {
    return json.path(plain).isTextual()
        ? json.path(plain).asText()
        : json.path(wrapped).path("value").asText();
  }

  public Task withStatuses(List<Status> others) {
    return new Task(
        id, name, frameworkId, customExecutor, agentId, state, others, labels, resources, role);
  }

  public String executorId() {
    return customExecutor.isEmpty() ? id : customExecutor;
  }

  public boolean isTerminal() {
    return TaskStates.isTerminal(state);
  }

  /** Whether it ended other than by finishing or by a kill that its scheduler asked for. */
  public boolean isFailure() {
    if (!state.equals("TASK_KILLED")) {
      return isTerminal() && !state.equals("TASK_FINISHED");
    }
    return Boolean.FALSE.equals(last().healthy())
        || EndCause.of(last().labels().get(StatusLabels.CAUSE)) == EndCause.AGENT_LOST;
  }

  /** The state without its prefix, such as FAILED. */
  public String shortState() {
    return state.startsWith("TASK_") ? state.substring("TASK_".length()) : state;
  }

  /** The newest status, or a blank one. */
  public Status last() {
    return statuses.isEmpty()
        ? new Status(state, 0, null, Map.of(), "", false, "", "")
        : statuses.getLast();
  }

  /** The executor's container, or empty if no status names it. The agent's own statuses do not. */
  public String container() {
    for (Status status : statuses) {
      if (!status.container().isEmpty()) {
        return status.container();
      }
    }
    return "";
  }

  /** The time of the first status that has one, or 0. */
  public double started() {
    for (Status status : statuses) {
      if (status.time() > 0) {
        return status.time();
      }
    }
    return 0;
  }

  /** The time of the newest status that has one, or 0. */
  public double changed() {
    double newest = 0;
    for (Status status : statuses) {
      newest = Math.max(newest, status.time());
    }
    return newest;
  }

  /** The time of the ending, or 0 if there is none or it is not known. */
  public double ended() {
    return isTerminal() && TaskStates.isTerminal(last().state()) ? last().time() : 0;
  }

  public boolean isUnderOurExecutor() {
    return statuses.stream().anyMatch(status -> status.labels().containsKey(StatusLabels.DIR));
  }

  /** The task's folder within its executor's. */
  public String folder() {
    String folder = ".";
    for (Status status : statuses) {
      folder =
          status.labels().getOrDefault(StatusLabels.DIR, status.nested() ? "tasks/" + id : folder);
    }
    return folder;
  }

  /**
   * Tells this run from others with its id, from its first status on. A lingering executor runs one
   * id twice in one container, but in two folders.
   */
  public String runKey() {
    return frameworkId
        + "/"
        + id
        + "/"
        + (container().isEmpty()
            ? Long.toString((long) (started() * 1000))
            : container() + "/" + folder());
  }
}
