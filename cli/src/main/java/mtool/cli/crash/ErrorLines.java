package mtool.cli.crash;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mtool.cli.net.Json;
import mtool.cli.text.JsonValues;

/** Errors on a line of their own: in JSON, in logfmt, from a shell, or behind a level. */
final class ErrorLines {
  private static final Pattern FATAL =
      Pattern.compile("(?i)fatal|crit(?:ical)?|panic|emerg(?:ency)?|alert|ftl|60");
  private static final Pattern ERROR = Pattern.compile("(?i)err(?:or)?|erro|severe|50");
  private static final Pattern LOGFMT =
      Pattern.compile("(?<![^ ])([\\w.@]+)=(?:\"(.*?)(?<!\\\\)\"|(\\S*))");

  /** The first level on a line is the line's. Any later one is part of its message. */
  private static final Pattern LEVEL =
      Pattern.compile(
          "\\[?(?<![\\w/=.'\"-])(TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|ERRO?|FATAL|FTL|CRITICAL|SEVERE|PANIC)(?![\\w=.'\"-])"
              + "|\\[(?i:(debug|info|notice|warn(?:ing)?|error|fatal|crit|emerg|alert))]|^(?:[\\w./-]+: |PHP )?(?i:(warning|error|fatal)(?: error)?):");

  private static final int LEVEL_WITHIN = 120;
  private static final Pattern SHELL =
      Pattern.compile(
          "(?:\\S*sh|\\S+\\.sh|\\.?/\\S+): (?:line )?\\d+: (?! *\\d+ (?:Killed|Terminated|Aborted|Segmentation))|\\S*sh: \\S+: ");
  private static final Pattern SYSTEM =
      Pattern.compile(
          "(?i): (?:no such file or directory|permission denied|connection refused|no space left on device|address already in use|read-only file system"
              + "|too many open files|cannot allocate memory|no such host|(?:command )?not found|unbound variable|exec format error|i/o timeout)\\W*$|error while loading shared libraries");
  private static final Pattern INDENTED = Pattern.compile("\\s");

  private ErrorLines() {}

  static Optional<Crash> at(Lines lines, int at) {
    String line = lines.get(at);
    int end = lines.skip(at + 1, INDENTED);
    Map<String, String> fields =
        line.startsWith("{") ? json(line) : line.contains("=") ? logfmt(line) : Map.of();
    String level = first(fields, "level", "severity", "lvl", "levelname", "log.level", "@l");
    if (!level.isEmpty()) {
      String message = first(fields, "msg", "message", "event", "@m");
      String error =
          first(
              fields,
              "error",
              "err",
              "exception",
              "error.message",
              "err.message",
              "exception.message");
      return of(
          level,
          message.isEmpty()
              ? error.isEmpty() ? line : error
              : message.contains(error) ? message : message + ": " + error,
          at,
          end);
    }
    Matcher word =
        LEVEL
            .matcher(line)
            .region(0, Math.min(line.length(), LEVEL_WITHIN))
            .useTransparentBounds(true);
    if (word.find()) {
      return of(
              Stream.of(word.group(1), word.group(2), word.group(3))
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElse(""),
              line.substring(word.start()),
              at,
              end)
          .filter(_ -> !isInASentence(line, word));
    }
    return !lines.has(at, INDENTED) && (lines.has(at, SHELL) || SYSTEM.matcher(line).find())
        ? of("error", line.replaceFirst("^\\d{4}[/-]\\d\\d[/-]\\d\\d[ T][\\d:.,]+Z? ", ""), at, end)
        : Optional.empty();
  }

  /** Before a level stand a time, a thread or a logger, and never the words of a sentence. */
  private static boolean isInASentence(String line, Matcher word) {
    return line.substring(0, word.start())
            .matches(".*\\b[a-z]{2,} [a-z]{2,} .*|.*\\b(?:[a-zA-Z]?[a-z]+|0) ")
        && !line.matches(".*\\d:\\d\\d.{0,60}" + Pattern.quote(word.group()) + ".*");
  }

  private static Optional<Crash> of(String level, String text, int at, int end) {
    boolean fatal = FATAL.matcher(level).matches();
    return fatal || ERROR.matcher(level).matches()
        ? Optional.of(new Crash(text, "", Crash.Weight.fatalIf(fatal), at, end))
        : Optional.empty();
  }

  private static String first(Map<String, String> fields, String... names) {
    return Stream.of(names)
        .map(name -> fields.getOrDefault(name, ""))
        .flatMap(String::lines)
        .findFirst()
        .orElse("");
  }

  private static Map<String, String> json(String line) {
    Map<String, String> fields = new HashMap<>();
    try {
      Json json = new Json(new ByteArrayInputStream(line.getBytes(UTF_8)), UTF_8);
      json.fields(
          name -> {
            JsonNode value = json.tree();
            JsonValues.text(value).ifPresent(text -> fields.put(name, text));
            value.forEachEntry((inner, text) -> fields.put(name + "." + inner, text.asText()));
          });
    } catch (IOException _) {
      // A long line is cut, and the fields before the cut still count.
    }
    return fields;
  }

  private static Map<String, String> logfmt(String line) {
    Map<String, String> fields = new HashMap<>();
    for (Matcher pair = LOGFMT.matcher(line); pair.find(); ) {
      fields.putIfAbsent(
          pair.group(1),
          pair.group(2) == null ? pair.group(3) : pair.group(2).replace("\\\"", "\""));
    }
    return fields;
  }
}
