package mtool.cli.command;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mtool.cli.failure.Failure;
import mtool.common.Durations;

/** A point in time as people type it. */
final class TimeArgument {
  private static final Pattern DATED =
      Pattern.compile(
          "(?i)(?:(\\d{4}-\\d\\d-\\d\\d)[T ]*)?(?:(\\d\\d?)(:\\d\\d(?::\\d\\d(?:[.,]\\d{1,9})?)?)"
              + " ?(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?)?");

  private TimeArgument() {}

  /**
   * A time without a zone is in the zone of {@code now}. A bare clock time is the latest past one.
   */
  static Instant parse(String flag, String typed, ZonedDateTime now) {
    String text = typed.strip();
    try {
      Matcher parts = DATED.matcher(text);
      if (text.isEmpty() || !parts.matches()) {
        return text.equals("now")
            ? now.toInstant()
            : now.toInstant().minus(Durations.parse(text.replaceFirst(" ago$", "")));
      }
      LocalTime time =
          parts.group(2) == null
              ? LocalTime.MIDNIGHT
              : LocalTime.parse(
                  "0".repeat(2 - parts.group(2).length())
                      + parts.group(2)
                      + parts.group(3).replace(',', '.'));
      ZoneId zone =
          parts.group(4) == null
              ? now.getZone()
              : ZoneId.of(parts.group(4).toUpperCase(Locale.ROOT));
      if (parts.group(1) != null) {
        return ZonedDateTime.of(LocalDate.parse(parts.group(1)), time, zone).toInstant();
      }
      // When the clocks go back, one time of day comes twice.
      ZonedDateTime today =
          ZonedDateTime.of(now.withZoneSameInstant(zone).toLocalDate(), time, zone);
      return Stream.of(
              today.withLaterOffsetAtOverlap(),
              today,
              ZonedDateTime.of(today.toLocalDate().minusDays(1), time, zone)
                  .withLaterOffsetAtOverlap())
          .filter(candidate -> !candidate.isAfter(now))
          .findFirst()
          .orElseThrow()
          .toInstant();
    } catch (DateTimeException | IllegalArgumentException e) {
      throw new Failure.Usage(
              flag
                  + " '"
                  + typed
                  + "' is not a time. "
                  + "Write it like 10m, 1h30m, 02:14, '2026-12-25 02:14' or 2026-12-25T02:14:00+01:00.")
          .because(e);
    }
  }
}
