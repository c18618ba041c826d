package mtool.cli.crash;

import java.util.BitSet;
import java.util.regex.Pattern;

/** Tells the lines of a program that is going down from those of one that works on. */
public final class Aftermath {
  /** Without this, every word below is tried at each digit of a stamp, which is slow. */
  private static final String LETTERS_NEXT = "(?=[a-z][a-z])";

  private static final Pattern GOING_DOWN =
      Pattern.compile(
          "(?i)"
              + LETTERS_NEXT
              + "(?:shut(?:ting)?[ -]?down|\\b(?:exiting|aborting|quitting|terminating|giving up|cleaning up|stopping)\\b|^usage:|(?<=--)help)");
  private static final Pattern CHATTER =
      Pattern.compile(
          "(?i)"
              + LETTERS_NEXT
              + "\\b(?:stop(?:ped|s)?|clos(?:e|ed|ing)|clean(?:up|ed|ing)|flush\\w*|drain\\w*|releas\\w+|disconnect\\w*|de-?regist\\w+|unregist\\w+|remov\\w+|delet\\w+|destroy\\w*|dispos\\w+"
              + "|cancel\\w*|teardown|atexit|roll(?:ing|ed)? ?back|exit(?:ed|s)?|terminated|abort(?:ed)?|killed|(?:good)?bye|fail(?:ed|ure)?|core dumped|segmentation fault)\\b");
  private static final Pattern LAST_WORDS =
      Pattern.compile(
          "(?i)(?:Node\\.js v|npm |make(?:\\[\\d+])?: |note: |\\(Use `node|Caused by:|\\W*$)");
  private static final Pattern GOING_ON =
      Pattern.compile(
          "(?i)\\b(?:retrying|will retry|retry(?:ing)? in|trying again|recovered|continuing|carrying on|ignor(?:ing|ed)|skipp(?:ing|ed)|falling back|using (?:the )?defaults?|reconnect(?:ing|ed)|resum(?:ing|ed))\\b");

  /**
   * The lines of other work that may follow a fatal error, from threads that have not yet stopped.
   */
  private static final int STRAGGLERS = 5;

  private Aftermath() {}

  /**
   * Whether a line may stand between an error and the end, so that a search should read past it.
   */
  public static boolean isTraceOrChatter(String line) {
    String start = line.substring(0, Math.min(line.length(), 300));
    return NativeCrashes.GO_TRACE.matcher(start).lookingAt()
        || isGoingDown(start)
        || LAST_WORDS.matcher(start).lookingAt()
        || CHATTER.matcher(start).find();
  }

  static boolean isGoingDown(String line) {
    return GOING_DOWN.matcher(line).find();
  }

  /** Whether the program went on after an error. {@code errors} marks the lines of all errors. */
  static boolean outlived(Lines lines, Crash crash, boolean fatal, BitSet errors) {
    if (!fatal && (GOING_ON.matcher(crash.text()).find() || isWarning(lines, crash, errors))) {
      return true;
    }
    int work = 0;
    for (int index = errors.nextClearBit(crash.end());
        index < lines.all().size();
        index = errors.nextClearBit(index + 1)) {
      String line = lines.get(index);
      if (isGoingDown(line)) {
        return false;
      } else if (GOING_ON.matcher(line).find()
          || (!isTraceOrChatter(line) && ++work > (fatal ? STRAGGLERS : 0))) {
        return true;
      }
    }
    return false;
  }

  /** A trace under a warning is part of that warning. */
  private static boolean isWarning(Lines lines, Crash crash, BitSet errors) {
    String above = lines.get(errors.previousClearBit(crash.line()));
    return !crash.where().isEmpty()
        && (above.matches(".{0,80}\\bWARN(ING)?\\b.*") || GOING_ON.matcher(above).find());
  }
}
