package mtool.cli.model;

import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import mtool.cli.text.Text;
import mtool.common.EndCause;
import mtool.common.StatusLabels;

/**
 * One run of a task. Its id alone does not name it: an id can be used again.
 *
 * @param customExecutor the executor's id; absent under the built-in command executor
 * @param agentId absent for a task that the master refused
 * @param stateName the newest state, which runs ahead of the statuses until they are acknowledged
 */
public record Task(
    String id,
    String name,
    String frameworkId,
    Optional<String> customExecutor,
    Optional<String> agentId,
    String stateName,
    List<Status> statuses,
    Map<String, String> labels,
    Spec spec) {

  /** Runs with no time come first. */
  public static final Comparator<Task> BY_START =
      Comparator.comparing(task -> task.started().orElse(Instant.MIN));

  public static final Comparator<Task> BY_LAST_CHANGE =
      Comparator.comparing(task -> task.changed().orElse(Instant.MIN));

  /**
   * Marathon's id for a container of a pod. That of an app's task has "_app" in the container's
   * place.
   */
  private static final Pattern POD = Pattern.compile("(.+)\\.instance-[0-9a-f-]+\\.(?!_app).+");

  /** The Marathon pod that it is a container of, such as /prod/shop. */
  public Optional<String> pod() {
    return id.contains(".instance-")
        ? Optional.of(POD.matcher(id))
            .filter(Matcher::matches)
            .map(found -> "/" + found.group(1).replace('_', '/'))
        : Optional.empty();
  }

  /** What its runs have in common: its name, which for a container of a pod is /prod/shop/main. */
  public String service() {
    return pod().map(pod -> pod + "/" + name).orElse(name);
  }

  /** Its name, and for a container of a pod, the pod's and its own path in the form of a name. */
  public List<String> names() {
    return pod().map(pod -> List.of(name, appName(pod), appName(service()))).orElse(List.of(name));
  }

  /** Marathon names the tasks of the app /prod/web "web.prod". */
  public static String appName(String appId) {
    return String.join(
        ".",
        Arrays.stream(appId.strip().split("/", -1))
            .filter(part -> !part.isEmpty())
            .toList()
            .reversed());
  }

  public Task withStatuses(List<Status> others) {
    return with(stateName, others);
  }

  public Task with(String newState, List<Status> others) {
    return new Task(id, name, frameworkId, customExecutor, agentId, newState, others, labels, spec);
  }

  public State state() {
    return State.of(stateName);
  }

  public boolean is(State... states) {
    return state().isAny(states);
  }

  /** The state without its prefix, such as FAILED. */
  public String shortState() {
    return State.shortName(stateName);
  }

  public String executorId() {
    return customExecutor.orElse(id);
  }

  public boolean isTerminal() {
    return state().isTerminal();
  }

  /** Whether it ended other than by finishing or by a kill that its scheduler asked for. */
  public boolean isFailure() {
    return is(State.KILLED)
        ? last().isUnhealthy() || endedBy(EndCause.AGENT_LOST)
        : isTerminal() && !is(State.FINISHED);
  }

  /** Whether our executor gave this cause. */
  public boolean endedBy(EndCause cause) {
    return last().endCause().equals(Optional.of(cause));
  }

  /** The newest status, or a blank one. */
  public Status last() {
    return statuses.isEmpty() ? Status.of(stateName) : statuses.getLast();
  }

  /** The task's own container, by the first status that names one. */
  public Optional<ContainerId> container() {
    for (Status status : statuses) {
      if (status.container().isPresent()) {
        return status.container();
      }
    }
    return Optional.empty();
  }

  public Optional<String> executorContainer() {
    return container().map(ContainerId::root);
  }

  /** Whether it is one of a group under the default executor, in a container of its own. */
  public boolean isNested() {
    return container().flatMap(ContainerId::parent).isPresent();
  }

  /** The time of the first status that has one. */
  public Optional<Instant> started() {
    return firstTime(statuses);
  }

  /** The time of the newest status that has one. */
  public Optional<Instant> changed() {
    return firstTime(statuses.reversed());
  }

  public Optional<Instant> ended() {
    return isTerminal() && last().state().isTerminal() ? last().time() : Optional.empty();
  }

  /**
   * A task is terminal without one for as long as its scheduler has not acknowledged the status
   * before.
   */
  public boolean hasEndingStatus() {
    return !statuses.isEmpty() && last().state().isTerminal();
  }

  /** Whether it may have been alive at or after a time. */
  public boolean livedUntil(Instant time) {
    return ended().filter(time::isAfter).isEmpty();
  }

  public boolean isUnderOurExecutor() {
    return statuses.stream().anyMatch(status -> status.labels().containsKey(StatusLabels.DIR));
  }

  /** The task's folder within its executor's. */
  public String folder() {
    String folder = isNested() ? "tasks/" + id : ".";
    for (Status status : statuses) {
      folder = status.labels().getOrDefault(StatusLabels.DIR, folder);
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
        + executorContainer()
            .map(container -> container + "/" + folder())
            .orElseGet(() -> started().map(time -> Long.toString(time.toEpochMilli())).orElse(""));
  }

  public boolean isSameRun(Task other) {
    return id.equals(other.id) && runKey().equals(other.runKey());
  }

  /** Such as "FAILED 3m ago". */
  public String describeEnding(Instant now) {
    return shortState() + ended().map(time -> " " + Text.age(time, now) + " ago").orElse("");
  }

  /** Such as "RUNNING (unhealthy)". */
  public String describeState() {
    return shortState() + (!isTerminal() && last().isUnhealthy() ? " (unhealthy)" : "");
  }

  private static Optional<Instant> firstTime(List<Status> statuses) {
    for (Status status : statuses) {
      if (status.time().isPresent()) {
        return status.time();
      }
    }
    return Optional.empty();
  }
}
