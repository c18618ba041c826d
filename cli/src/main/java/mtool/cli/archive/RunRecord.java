package mtool.cli.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;
import mtool.cli.model.Task;
import mtool.cli.model.TaskJson;
import mtool.cli.net.Json;
import mtool.cli.text.JsonValues;

/**
 * What {@code record.json} says of a run.
 *
 * @param key where it lies in its archive; empty until it is written
 * @param writer the command that wrote it
 * @param sandbox the path that the sandbox had on its agent
 * @param noFiles why it holds no files, if it holds none
 */
public record RunRecord(
    String key,
    Task task,
    Stage stage,
    Instant saved,
    String writer,
    Optional<String> hostname,
    Optional<String> frameworkName,
    Optional<String> sandbox,
    Optional<String> noFiles) {
  public static final int VERSION = 1;

  static final String NAME = "record.json";

  /** How much of a run a record holds, from the most to the least. */
  public enum Stage {
    /** All that could still be had once it had ended. */
    WHOLE,
    /** It was saved while it ran. */
    PARTIAL,
    /** It had ended, but its agent could not be reached. */
    WITHOUT_FILES
  }

  /** The time by which it is found and expires. */
  public Instant time() {
    return task.isTerminal() ? task.ended().orElse(saved) : saved;
  }

  ObjectNode toJson() {
    ObjectNode json =
        JsonValues.object()
            .put("version", VERSION)
            .put("partial", stage == Stage.PARTIAL)
            .put("provisional", stage == Stage.WITHOUT_FILES)
            .put("saved", JsonValues.time(saved))
            .put("written_by", writer)
            .put("sandbox", sandbox.orElse(null))
            .put("no_files", noFiles.orElse(null));
    json.putObject("agent")
        .put("id", task.agentId().orElse(null))
        .put("hostname", hostname.orElse(null));
    json.putObject("framework")
        .put("id", task.frameworkId())
        .put("name", frameworkName.orElse(null));
    return json.set("task", TaskJson.write(task));
  }

  static RunRecord read(String key, InputStream in) throws IOException {
    JsonNode json = new Json(in, UTF_8).tree();
    int version = json.path("version").asInt();
    if (version > VERSION) {
      throw new IOException("it has format " + version + ", from a newer mtool");
    }
    Task task = TaskJson.task(json.path("task"));
    if (version < 1 || task.id().isEmpty()) {
      throw new IOException("its " + NAME + " lacks a version or a task");
    }
    try {
      return new RunRecord(
          key,
          task,
          json.path("partial").asBoolean()
              ? Stage.PARTIAL
              : json.path("provisional").asBoolean() ? Stage.WITHOUT_FILES : Stage.WHOLE,
          Instant.ofEpochMilli(Instant.parse(json.path("saved").asText()).toEpochMilli()),
          json.path("written_by").asText(),
          JsonValues.text(json.at("/agent/hostname")),
          JsonValues.text(json.at("/framework/name")),
          JsonValues.text(json.path("sandbox")),
          JsonValues.text(json.path("no_files")));
    } catch (DateTimeException | ArithmeticException e) {
      throw new IOException("its " + NAME + " has no time", e);
    }
  }
}
