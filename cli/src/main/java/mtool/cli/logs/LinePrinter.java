package mtool.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.function.Consumer;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Terminal;
import org.jspecify.annotations.Nullable;

/** Prints lines: bare, behind a prefix and a time, or as JSON. */
final class LinePrinter implements Consumer<List<Line>> {
  private final Terminal terminal;
  private final LogOptions options;
  private volatile boolean prefixed;
  private @Nullable DateTimeFormatter format;

  LinePrinter(Terminal terminal, LogOptions options, boolean prefixed) {
    this.terminal = terminal;
    this.options = options;
    this.prefixed = prefixed;
  }

  /** A second task has appeared. */
  void usePrefixes() {
    prefixed = true;
  }

  /** Whether nothing is added to the bytes, so that they need not come in whole lines. */
  boolean isBare() {
    return !prefixed && !options.json() && !options.needsTimes();
  }

  void printBare(Source source, byte[] bytes, int from, int to) {
    terminal.write(source.channel(), bytes, from, to);
    terminal.flush();
  }

  @Override
  public void accept(List<Line> lines) {
    synchronized (terminal) {
      for (Line line : lines) {
        print(line);
      }
      terminal.flush();
    }
  }

  void print(Line line) {
    Source source = line.source();
    String time = options.timestamps() && line.millis() > 0 ? time(line.millis()) : null;
    if (options.json()) {
      ObjectNode json =
          JsonOut.object()
              .put("task", JsonOut.orNull(source.task()))
              .put("name", source.name())
              .put("stream", source.file());
      (options.timestamps() ? json.put("time", time) : json)
          .put(
              "line",
              new String(line.bytes(), 0, line.bytes().length - (line.isWhole() ? 1 : 0), UTF_8));
      terminal.println(json.toString());
      return;
    }
    String before = (time == null ? "" : time + " ") + (prefixed ? source.prefix() : "");
    if (!before.isEmpty()) {
      terminal.startLine(source.channel());
      terminal.print(source.channel(), before);
    }
    terminal.write(source.channel(), line.bytes(), 0, line.bytes().length);
    if (!line.isWhole() && !before.isEmpty()) {
      terminal.print(source.channel(), "\n");
    }
  }

  private String time(long millis) {
    if (format == null) {
      format =
          DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSxxx")
              .withZone(ZoneId.systemDefault());
    }
    return format.format(Instant.ofEpochMilli(millis));
  }
}
