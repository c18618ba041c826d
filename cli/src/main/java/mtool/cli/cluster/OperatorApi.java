package mtool.cli.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import mtool.cli.model.Task;
import mtool.cli.net.Json;
import mtool.cli.net.Request;
import mtool.cli.net.Server;

/** The v1 operator API: the only source of a status's message and reason, where it is permitted. */
public final class OperatorApi {
  private OperatorApi() {}

  /** The tasks that a master or an agent knows and that are wanted. It has no filter of its own. */
  public static List<Task> tasks(Server server, Predicate<Task> wanted) {
    return server.send(
        Request.post("/api/v1", "application/json", "{\"type\":\"GET_TASKS\"}".getBytes(UTF_8)),
        reply -> {
          List<Task> tasks = new ArrayList<>();
          Json json = Json.of(reply);
          json.fields(
              name -> {
                if (name.equals("get_tasks")) {
                  json.fields(
                      _ ->
                          json.elements(
                              _ ->
                                  Optional.of(TaskJson.task(json.tree(Set.of("data"))))
                                      .filter(wanted)
                                      .ifPresent(tasks::add)));
                }
              });
          return tasks;
        });
  }

  /** Those of these runs that a master or an agent knows, with whole statuses, by run key. */
  public static Map<String, Task> tasksByRun(Server server, Collection<Task> runs) {
    Set<String> keys = runs.stream().map(Task::runKey).collect(Collectors.toSet());
    return tasks(server, task -> keys.contains(task.runKey())).stream()
        .collect(Collectors.toMap(Task::runKey, task -> task, (one, _) -> one));
  }
}
