package mtool.cli.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import mtool.cli.model.Task;

/** Where records and their pointers lie in an archive. docs/formats.md describes it. */
final class Keys {
  static final String BY_TIME = "by-time/";
  static final String WHOLE = ".zip";
  static final String WITHOUT_FILES = ".nofiles.zip";

  private static final long END_OF_TIME = 9_999_999_999_999L;
  private static final Pattern POINTER =
      Pattern.compile(".*/\\d+-([\\w.-]+-\\p{XDigit}{12})~(\\p{XDigit}{20})");

  private Keys() {}

  static String ofId(String id) {
    return "runs/" + word(id) + "/";
  }

  /** What the keys of all the records of one run start with. */
  static String ofRun(Task task) {
    return ofId(task.id()) + hash(task.runKey(), 20);
  }

  static String ofRecord(RunRecord record) {
    return ofRun(record.task())
        + switch (record.stage()) {
          case WHOLE -> WHOLE;
          case WITHOUT_FILES -> WITHOUT_FILES;
          case PARTIAL -> ".partial-" + record.saved().toEpochMilli() + ".zip";
        };
  }

  static String ofName(String name) {
    return "by-name/" + word(name) + "/";
  }

  /**
   * Times count down, so that a listing gives the newest first. Their digits make folders of a day
   * and of 17 minutes.
   */
  static String ofTime(Instant time) {
    String digits = countdown(time);
    return BY_TIME + digits.substring(0, 5) + "/" + digits.substring(5, 7) + "/" + digits;
  }

  /** The pointers to a record. The last is the one by time. */
  static List<String> pointers(RunRecord record) {
    String run = "-" + word(record.task().id()) + "~" + hash(record.task().runKey(), 20);
    return Stream.concat(
            record.task().names().stream()
                .map(name -> ofName(name) + countdown(record.time()) + run),
            Stream.of(ofTime(record.time()) + run))
        .toList();
  }

  /** The run that a pointer leads to, in the form of {@link #ofRun}. */
  static Optional<String> target(String pointer) {
    return Optional.of(POINTER.matcher(pointer))
        .filter(Matcher::matches)
        .map(parts -> "runs/" + parts.group(1) + "/" + parts.group(2));
  }

  static boolean isAtOrAfter(String pointer, Instant time) {
    return pointer.substring(pointer.lastIndexOf('/') + 1).compareTo(countdown(time) + ".") < 0;
  }

  private static String countdown(Instant time) {
    return Long.toString(
            2 * END_OF_TIME
                + 1
                - (time.isBefore(Instant.EPOCH) ? 0 : Math.min(END_OF_TIME, time.toEpochMilli())))
        .substring(1);
  }

  /**
   * Safe in any file system, and still readable. The hash keeps apart what the rest runs together.
   */
  private static String word(String text) {
    String safe = text.replaceAll("[^\\w.-]|^\\.", "_");
    return (safe.isEmpty() ? "_" : safe.substring(0, Math.min(80, safe.length())))
        + "-"
        + hash(text, 12);
  }

  private static String hash(String text, int digits) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)))
          .substring(0, digits);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
