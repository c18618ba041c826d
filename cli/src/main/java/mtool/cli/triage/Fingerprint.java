package mtool.cli.triage;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is left of an error when its changing parts are set aside. */
final class Fingerprint {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_.:/@%+~$\\\\-]+");
  private static final Pattern EXCEPTION = Pattern.compile("[\\w.$:]*(?:Error|Exception):?");

  /** Numbers, ids, paths, addresses, host names, and the names of days and months. */
  private static final Pattern CHANGING =
      Pattern.compile(
          "[\\d/@\\\\]|[a-z]\\.[a-zA-Z]|^[a-f-]{6,}:?$|^(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)$");

  private Fingerprint() {}

  static String of(String error) {
    String bare =
        error.replaceFirst("^\\[?(?:ERROR|FATAL|CRITICAL|SEVERE)\\W*? (?:\\[[^]]*])?", "");
    return WORD.matcher(bare)
        .replaceAll(
            word ->
                !EXCEPTION.matcher(word.group()).matches() && CHANGING.matcher(word.group()).find()
                    ? "#"
                    : Matcher.quoteReplacement(word.group()))
        .replaceAll("#[#\\W]*", "#")
        .replaceFirst("^\\W+", "");
  }
}
