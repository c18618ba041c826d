package mtool.cli.term;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code --json} prints. */
public final class JsonOut {
  private static final DateTimeFormatter ISO =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'").withZone(ZoneOffset.UTC);

  private JsonOut() {}

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ObjectNode object(Map<String, String> fields) {
    ObjectNode object = object();
    fields.forEach(object::put);
    return object;
  }

  /** ISO 8601 in UTC, or null for Mesos's 0, which means that no time was given. */
  public static @Nullable String time(double epochSeconds) {
    return epochSeconds <= 0
        ? null
        : ISO.format(Instant.ofEpochMilli(Math.round(epochSeconds * 1000)));
  }

  /** Null for an empty text. */
  public static @Nullable String orNull(String text) {
    return text.isEmpty() ? null : text;
  }

  public static void print(Terminal terminal, JsonNode value) {
    terminal.println(value.toPrettyString());
  }

  /** An array with one element to a line, made as it is printed. */
  public static <T> void printAll(Terminal terminal, List<T> rows, Function<T, JsonNode> json) {
    String before = "[\n";
    for (T row : rows) {
      terminal.print(Channel.OUT, before + json.apply(row));
      before = ",\n";
    }
    terminal.println(rows.isEmpty() ? "[]" : "\n]");
  }
}
