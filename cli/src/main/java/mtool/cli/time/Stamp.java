package mtool.cli.time;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The time that a program wrote on a line of its log.
 *
 * @param local in the leap year 2000, if it names no year
 */
public record Stamp(LocalDateTime local, boolean hasYear, Optional<ZoneOffset> offset) {
  private static final String MONTHS = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec";
  private static final String CLOCK =
      "(?<h>\\d\\d):(?<m>\\d\\d):(?<s>\\d\\d)(?:[.,](?<f>\\d{1,9}))?(?: ?(?<z>Z|UTC|GMT|[+-][01]\\d:?\\d\\d|(?<=\\d)[+-][01]\\d)\\b)?";
  private static final String DATE_FIRST =
      "(?<y>\\d{4}|\\d\\d(?=/))[-/](?<M>\\d\\d)[-/](?<d>\\d\\d)[T ]" + CLOCK;
  private static final String ACCESS = "(?<d>\\d\\d)/(?<M>" + MONTHS + ")/(?<y>\\d{4})[: ]" + CLOCK;

  /**
   * Only a colour, a level or a bracket may stand before a stamp. Anything else makes it a
   * quotation.
   */
  private static final String LEAD =
      "(?:\033\\[[\\d;]*m|<\\d+>(?:1 )?)?(?:\\[?(?i:TRACE|DEBUG|INFO|WARN(?:ING)?|ERROR|FATAL) ?]?[: ] *|[DIWEF], )?\\[?";

  private static final List<Pattern> AT_THE_START =
      Stream.of(
              LEAD + DATE_FIRST,
              "[IWEF](?<y>\\d{4})?(?<M>\\d\\d)(?<d>\\d\\d) " + CLOCK,
              LEAD + "(?<y>)(?<M>" + MONTHS + ") +(?<d>\\d\\d?) " + CLOCK,
              "(?:(?:\\S+ ){3,4}(?=\\[))?\\[?" + ACCESS)
          .map(Pattern::compile)
          .toList();
  private static final String KEYS = "(?:@?timestamp|time|ts|@?t|asctime|datetime)";
  private static final Pattern JSON =
      Pattern.compile("[{,]\\s*\"" + KEYS + "\"\\s*:\\s*\"?([^\"}]{9,40})");
  private static final Pattern LOGFMT = Pattern.compile("(?:^| )" + KEYS + "=\"?([^\"]{9,40})");
  private static final Pattern PAIR = Pattern.compile("[\\w.@]+=");
  private static final Pattern EPOCH =
      Pattern.compile("(\\d{10}(?:\\d{3}){0,3}(?:\\.\\d+)?|\\d\\.\\d+[eE]\\+?0?9)(?![\\w.])");

  public static Optional<Stamp> ofLine(String line) {
    if (line.startsWith("{") || PAIR.matcher(line).lookingAt()) {
      for (Matcher field = (line.startsWith("{") ? JSON : LOGFMT).matcher(line); field.find(); ) {
        Optional<Stamp> stamp =
            isAtTheTop(line, field.start()) ? ofValue(field.group(1), false) : Optional.empty();
        if (stamp.isPresent()) {
          return stamp;
        }
      }
      return Optional.empty();
    }
    return line.isEmpty() || Character.isWhitespace(line.charAt(0))
        ? Optional.empty()
        : ofWords(line, false);
  }

  /** Reads a text that is a stamp, in words or as seconds or a part of them since 1970. */
  public static Optional<Stamp> parse(String text) {
    return ofValue(text, true);
  }

  /** With no year, it is the last such time that is not well after the reference. */
  public Instant toInstant(ZoneId zone, Instant reference) {
    ZoneId own = offset.isPresent() ? offset.get() : zone;
    if (hasYear) {
      return local.atZone(own).toInstant();
    }
    ZonedDateTime latest = reference.plus(Duration.ofDays(2)).atZone(own);
    ZonedDateTime thisYear = local.withYear(latest.getYear()).atZone(own);
    return (thisYear.isAfter(latest) ? local.withYear(latest.getYear() - 1).atZone(own) : thisYear)
        .toInstant();
  }

  private static Optional<Stamp> ofValue(String text, boolean whole) {
    Matcher epoch = EPOCH.matcher(text);
    if (!(whole ? epoch.matches() : epoch.lookingAt())) {
      return ofWords(text, whole);
    }
    BigDecimal number = new BigDecimal(epoch.group(1));
    long millis = number.movePointRight(13 - (number.precision() - number.scale())).longValue();
    return Optional.of(
        new Stamp(
            LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), ZoneOffset.UTC),
            true,
            Optional.of(ZoneOffset.UTC)));
  }

  private static Optional<Stamp> ofWords(String text, boolean whole) {
    for (Pattern format : AT_THE_START) {
      Matcher parts = format.matcher(text);
      if (whole ? parts.matches() : parts.lookingAt()) {
        return of(parts);
      }
    }
    return Optional.empty();
  }

  private static Optional<Stamp> of(Matcher parts) {
    String year = Objects.requireNonNullElse(parts.group("y"), "");
    String month = parts.group("M");
    String fraction = Objects.requireNonNullElse(parts.group("f"), "");
    try {
      return Optional.of(
          new Stamp(
              LocalDateTime.of(
                  year.length() == 4 ? Integer.parseInt(year) : 2000 + Integer.parseInt("0" + year),
                  month.length() == 3 ? MONTHS.indexOf(month) / 4 + 1 : Integer.parseInt(month),
                  Integer.parseInt(parts.group("d")),
                  Integer.parseInt(parts.group("h")),
                  Integer.parseInt(parts.group("m")),
                  Integer.parseInt(parts.group("s")),
                  Integer.parseInt(fraction + "0".repeat(9 - fraction.length()))),
              !year.isEmpty(),
              Optional.ofNullable(parts.group("z"))
                  .map(
                      zone ->
                          Character.isLetter(zone.charAt(0))
                              ? ZoneOffset.UTC
                              : ZoneOffset.of(zone))));
    } catch (DateTimeException _) {
      return Optional.empty();
    }
  }

  /** Whether a place in a line lies within no quotes and no inner object. */
  private static boolean isAtTheTop(String line, int place) {
    int depth = 0;
    boolean quoted = false;
    for (int at = 1; at <= place; at++) {
      char c = line.charAt(at);
      quoted ^= c == '"' && line.charAt(at - 1) != '\\';
      depth += quoted ? 0 : c == '{' ? 1 : c == '}' ? -1 : 0;
    }
    return !quoted && depth == 0;
  }
}
