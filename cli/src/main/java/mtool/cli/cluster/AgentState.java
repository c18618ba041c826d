package mtool.cli.cluster;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import mtool.cli.net.Json;
import org.jspecify.annotations.Nullable;

/**
 * What an agent's {@code /state} says of its executors.
 *
 * @param workDir empty if the agent hides its flags and has no executor to tell it by
 */
public record AgentState(String id, String workDir, List<Run> runs) {
  /** One run of an executor. */
  public record Run(
      String frameworkId,
      String executorId,
      String container,
      String directory,
      boolean ended,
      List<Task> tasks) {}

  static AgentState read(Json json, Predicate<Task> wanted) throws IOException {
    Map<String, String> fields = new HashMap<>();
    List<Run> runs = new ArrayList<>();
    json.fields(
        name -> {
          switch (name) {
            case "id" -> fields.put("id", json.text());
            case "flags" -> fields.put("work_dir", json.tree().path("work_dir").asText());
            case "completed_frameworks", "frameworks" ->
                json.elements(_ -> readFramework(json, name.startsWith("completed"), wanted, runs));
            default -> {}
          }
        });
    String id = fields.getOrDefault("id", "");
    String workDir = fields.getOrDefault("work_dir", "");
    for (Run run : runs) {
      int end = run.directory().indexOf("/slaves/" + id + "/frameworks/");
      if (workDir.isEmpty() && end > 0) {
        workDir = run.directory().substring(0, end);
      }
    }
    return new AgentState(
        id, workDir.endsWith("/") ? workDir.substring(0, workDir.length() - 1) : workDir, runs);
  }

  /** The run in that container. With no container, the executor's live run or else its last. */
  public @Nullable Run find(Task task) {
    String container = task.container();
    Run found = null;
    for (Run run : runs) {
      boolean same =
          run.executorId().equals(task.executorId())
              && (container.isEmpty() || run.container().equals(container));
      if (same
          && run.frameworkId().equals(task.frameworkId())
          && (found == null || found.ended())) {
        found = run;
      }
    }
    return found;
  }

  private static void readFramework(
      Json json, boolean completed, Predicate<Task> wanted, List<Run> runs) throws IOException {
    StringBuilder id = new StringBuilder();
    List<Run> own = new ArrayList<>();
    json.fields(
        name -> {
          switch (name) {
            case "id" -> id.append(json.text());
            case "executors", "completed_executors" ->
                json.elements(
                    _ ->
                        own.add(
                            readExecutor(json, completed || name.startsWith("completed"), wanted)));
            default -> {}
          }
        });
    // The id may come after the executors.
    String frameworkId = id.toString();
    for (Run run : own) {
      runs.add(
          new Run(
              frameworkId,
              run.executorId(),
              run.container(),
              run.directory(),
              run.ended(),
              run.tasks()));
    }
  }

  private static Run readExecutor(Json json, boolean ended, Predicate<Task> wanted)
      throws IOException {
    Map<String, String> fields = new HashMap<>();
    List<Task> tasks = new ArrayList<>();
    json.fields(
        name -> {
          switch (name) {
            case "id", "container", "directory" -> fields.put(name, json.text());
            case "tasks", "completed_tasks" ->
                json.elements(
                    _ -> Optional.of(Task.of(json.tree())).filter(wanted).ifPresent(tasks::add));
            default -> {}
          }
        });
    return new Run(
        "",
        fields.getOrDefault("id", ""),
        fields.getOrDefault("container", ""),
        fields.getOrDefault("directory", ""),
        ended,
        tasks);
  }
}
