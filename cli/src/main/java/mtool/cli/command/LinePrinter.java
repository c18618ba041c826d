package mtool.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.List;
import mtool.cli.logs.Line;
import mtool.cli.logs.LineSink;
import mtool.cli.logs.LogOptions;
import mtool.cli.logs.Source;
import mtool.cli.model.Task;
import mtool.cli.term.Channel;
import mtool.cli.term.Colour;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Terminal;
import mtool.cli.text.JsonValues;
import mtool.cli.text.Text;
import org.jspecify.annotations.Nullable;

/** Prints lines: bare, behind a prefix and a time, or as JSON. */
final class LinePrinter implements LineSink {
  private final Terminal terminal;
  private final Context context;
  private final LogOptions options;
  private final boolean json;
  private volatile boolean prefixed;
  private @Nullable DateTimeFormatter format;

  LinePrinter(Context context, LogOptions options, boolean json, boolean prefixed) {
    this.terminal = context.terminal();
    this.context = context;
    this.options = options;
    this.json = json;
    this.prefixed = prefixed;
  }

  @Override
  public void expectSeveralTasks() {
    prefixed = true;
  }

  @Override
  public boolean isBare() {
    return !prefixed && !json && !options.needsTimes();
  }

  @Override
  public boolean isBlocked() {
    return terminal.isBlocked();
  }

  @Override
  public synchronized void bytes(Source source, byte[] bytes, int from, int to) {
    terminal.write(channel(source), bytes, from, to);
    terminal.flush();
  }

  @Override
  public synchronized void lines(List<Line> lines) {
    lines.forEach(json ? this::printJson : this::print);
    terminal.flush();
  }

  private void printJson(Line line) {
    Source source = line.source();
    ObjectNode object =
        JsonValues.object()
            .put("task", source.task().map(Task::id).orElse(null))
            .put("name", source.name())
            .put("stream", source.file());
    if (options.timestamps()) {
      object.put("time", time(line));
    }
    object.put(
        "line", new String(line.bytes(), 0, line.bytes().length - (line.isWhole() ? 1 : 0), UTF_8));
    terminal.println(JsonOut.line(object));
  }

  private void print(Line line) {
    Channel channel = channel(line.source());
    String time = time(line);
    String before =
        (time == null ? "" : time + " ")
            + (prefixed ? prefix(channel, line.source().subject()) : "");
    if (!before.isEmpty()) {
      terminal.startLine(channel);
      terminal.print(channel, before);
    }
    terminal.write(channel, line.bytes(), 0, line.bytes().length);
    if (!line.isWhole() && !before.isEmpty()) {
      terminal.print(channel, "\n");
    }
  }

  private String prefix(Channel channel, String id) {
    return terminal.paint(channel, Colour.of(id), Text.safe(id) + " |") + " ";
  }

  private static Channel channel(Source source) {
    return source.besideStdout() ? Channel.ERR : Channel.OUT;
  }

  private @Nullable String time(Line line) {
    if (!options.timestamps() || line.millis() == 0) {
      return null;
    } else if (format == null) {
      format = DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSxxx").withZone(context.zone());
    }
    return format.format(Instant.ofEpochMilli(line.millis()));
  }
}
