package mtool.cli.run;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import mtool.cli.cluster.Master;
import mtool.cli.cluster.Resources;
import mtool.cli.cluster.Status;
import mtool.cli.cluster.Task;
import mtool.cli.net.StatusFailure;
import org.apache.mesos.v1.Protos.ExecutorInfo;
import org.apache.mesos.v1.Protos.TaskInfo;
import org.apache.mesos.v1.Protos.TaskStatus;

/** All that must survive the client: the job, its framework, and where each instance stands. */
public final class Run {
  final Job job;

  /** The cluster's address, with no credentials. */
  final String master;

  final long createdMillis;
  final List<Instance> instances = new ArrayList<>();

  /** Empty before the first subscription, and again after the teardown. */
  String frameworkId = "";

  boolean killWanted;

  public Run(Job job, String master, long createdMillis) {
    this.job = job;
    this.master = master;
    this.createdMillis = createdMillis;
    for (int index = 0; index < job.count(); index++) {
      instances.add(new Instance(index));
    }
  }

  public String name() {
    return job.name();
  }

  public String master() {
    return master;
  }

  public long createdMillis() {
    return createdMillis;
  }

  public void wantKilled() {
    killWanted = true;
  }

  /** Whether no subscription has been recorded yet. */
  public boolean isUnknownToTheCluster() {
    return frameworkId.isEmpty() && instances.stream().allMatch(instance -> instance.launches == 0);
  }

  /**
   * A client that died between SUBSCRIBE and its answer left a framework that only its name shows.
   */
  public void adoptUnrecordedFramework(Master leader) {
    try {
      if (frameworkId.isEmpty() && (!isOver() || (killWanted && isUnknownToTheCluster()))) {
        leader.frameworks("").stream()
            .filter(
                framework ->
                    framework.name().equals(job.frameworkName())
                        && !framework.state().equals("completed"))
            .findAny()
            .ifPresent(framework -> frameworkId = framework.id());
      }
    } catch (StatusFailure _) {
      // Scheduling may be permitted where reading is not. That framework is empty, and times out.
    }
  }

  boolean isOver() {
    return instances.stream().allMatch(Instance::isOver);
  }

  /** Whether it is over and has left nothing on the cluster. */
  public boolean isDone() {
    return frameworkId.isEmpty() && isOver();
  }

  /** The code of the first instance that did not succeed, or 0. */
  public int exitCode() {
    return instances.stream()
        .mapToInt(Instance::exitCode)
        .filter(code -> code != 0)
        .findFirst()
        .orElse(0);
  }

  /** Such as "3 finished, 1 failed", as last heard. */
  public String summary() {
    Map<String, Long> counts =
        instances.stream()
            .collect(Collectors.groupingBy(Run::word, TreeMap::new, Collectors.counting()));
    return counts.entrySet().stream()
        .map(count -> count.getValue() + " " + count.getKey())
        .collect(Collectors.joining(", "));
  }

  /** One task as the rest of the CLI sees tasks. */
  Task task(Instance instance, TaskStatus status) {
    TaskInfo pattern = job.tasks().get(instance.statuses.indexOf(status));
    ExecutorInfo executor =
        job.groupExecutor() != null
            ? job.groupExecutor()
            : pattern.hasExecutor() ? pattern.getExecutor() : null;
    return new Task(
        status.getTaskId().getValue(),
        pattern.getName(),
        instance.frameworkId,
        executor == null
            ? ""
            : job.idFor(executor.getExecutorId().getValue(), instance.index, instance.launches),
        status.getAgentId().getValue(),
        status.getState().name(),
        List.of(Status.of(status)),
        Map.of(),
        Resources.NONE,
        job.role());
  }

  private static String word(Instance instance) {
    return instance
        .ending()
        .map(
            status -> status.getState().name().substring("TASK_".length()).toLowerCase(Locale.ROOT))
        .orElse(instance.cancelled ? "never launched" : "waiting");
  }
}
