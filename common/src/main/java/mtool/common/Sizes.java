package mtool.common;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people write them, in powers of 1024. */
public final class Sizes {
  private static final Pattern SIZE =
      Pattern.compile("(?i)(\\d{1,15}(?:\\.\\d{1,6})?) ?(?:([KMGT])i?)?B?");

  private Sizes() {}

  /** A bare number is bytes. It throws an IllegalArgumentException that shows the forms. */
  public static long parse(String text) {
    Matcher size = SIZE.matcher(text.strip());
    if (!size.matches() || Double.parseDouble(size.group(1)) == 0) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a size above 0; write it like 512K, 10M or 1.5G");
    }
    int power =
        size.group(2) == null ? 0 : 1 + "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT));
    return (long) Math.ceil(Double.parseDouble(size.group(1)) * Math.pow(1024, power));
  }
}
