package mtool.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import mtool.cli.model.MesosTime;
import mtool.cli.model.Resources;
import mtool.cli.model.TaskJson;
import mtool.cli.net.Json;
import mtool.cli.text.JsonValues;

/**
 * A framework as the master lists it.
 *
 * @param state active, inactive, disconnected or completed
 * @param tasks how many are not yet done with
 */
public record FrameworkEntry(
    String id,
    String name,
    String state,
    String user,
    List<String> roles,
    Optional<Instant> registered,
    Optional<Instant> unregistered,
    int tasks,
    Resources used) {
  private static final Set<String> LONG_LISTS =
      Set.of("completed_tasks", "unreachable_tasks", "offers", "executors");

  static FrameworkEntry read(Json json, boolean completed) throws IOException {
    ObjectNode fields = JsonValues.object();
    AtomicInteger tasks = new AtomicInteger();
    json.fields(
        name -> {
          if (name.equals("tasks")) {
            json.elements(_ -> tasks.incrementAndGet());
          } else if (!LONG_LISTS.contains(name)) {
            fields.set(name, json.tree());
          }
        });
    String state =
        completed
            ? "completed"
            : !fields.path("connected").asBoolean(true)
                ? "disconnected"
                : fields.path("active").asBoolean() ? "active" : "inactive";
    List<String> roles =
        fields.has("roles")
            ? fields.path("roles").valueStream().map(JsonNode::asText).toList()
            : List.of(fields.path("role").asText("*"));
    return new FrameworkEntry(
        fields.path("id").asText(),
        fields.path("name").asText(),
        state,
        fields.path("user").asText(),
        roles,
        MesosTime.of(fields.path("registered_time").asDouble()),
        MesosTime.of(fields.path("unregistered_time").asDouble()),
        tasks.get(),
        TaskJson.resources(fields.path("used_resources")));
  }
}
