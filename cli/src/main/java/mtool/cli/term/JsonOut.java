package mtool.cli.term;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.Function;

/** What {@code --json} prints. */
public final class JsonOut {
  private JsonOut() {}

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
