package mtool.cli.time;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Time zones as people name them. */
public final class Zones {
  private static final Pattern POSIX =
      Pattern.compile("(?:[A-Za-z]{3,}|<[^>]+>)([+-]?)(\\d\\d?)(?::(\\d\\d))?");

  private Zones() {}

  /** The zone that a value of TZ stands for. In its POSIX form, an offset counts westwards. */
  public static ZoneId local(String tz) {
    Matcher posix = POSIX.matcher(tz);
    try {
      if (posix.matches()) {
        int minutes =
            Integer.parseInt(posix.group(2)) * 60
                + Integer.parseInt(Objects.requireNonNullElse(posix.group(3), "0"));
        return ZoneOffset.ofTotalSeconds((posix.group(1).equals("-") ? 60 : -60) * minutes);
      }
      return tz.isEmpty() ? ZoneId.systemDefault() : ZoneId.of(tz.replaceFirst("^:", ""));
    } catch (DateTimeException _) {
      return ZoneId.systemDefault();
    }
  }
}
