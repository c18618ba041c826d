package mtool.cli.logs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A text that every match of a pattern must hold, by which most of a log can be passed over unread.
 */
final class Literal {
  private static final int SHORTEST = 2;

  private final byte[] bytes;
  private final byte[] folded = new byte[256];
  private final int[] shifts = new int[256];

  private Literal(String text, boolean ignoreCase) {
    bytes = (ignoreCase ? text.toLowerCase(Locale.ROOT) : text).getBytes(UTF_8);
    for (int b = 0; b < 256; b++) {
      folded[b] = (byte) (ignoreCase && b >= 'A' && b <= 'Z' ? b + 'a' - 'A' : b);
      shifts[b] = bytes.length;
      for (int at = 0; at < bytes.length - 1; at++) {
        shifts[b] = bytes[at] == folded[b] ? bytes.length - 1 - at : shifts[b];
      }
    }
  }

  /**
   * The longest run of plain characters before any group, class or escape, if the pattern has no
   * choice in it.
   */
  static Optional<Literal> in(String pattern, boolean fixed, boolean ignoreCase) {
    Stream<String> runs =
        fixed
            ? Stream.of(pattern)
            : pattern.contains("|")
                ? Stream.empty()
                : Stream.of(
                    pattern
                        .replaceFirst("(?s)[(\\[\\\\].*|.?\\{.*", ".")
                        .replaceAll(".[*?]", ".")
                        .split("[.+^$*?]", -1));
    return runs.filter(
            run ->
                run.length() >= SHORTEST
                    && run.chars().allMatch(c -> c < 0x80)
                    && (fixed || !pattern.contains("\\Q")))
        .max(Comparator.comparingInt(String::length))
        .map(run -> new Literal(run, ignoreCase));
  }

  /** Where it is first found, or -1. This is Horspool's search. */
  int find(byte[] text, int from, int to) {
    int last = bytes.length - 1;
    for (int end = from + last; end < to; end += shifts[text[end] & 0xff]) {
      int matched = 0;
      while (matched <= last && folded[text[end - matched] & 0xff] == bytes[last - matched]) {
        matched++;
      }
      if (matched > last) {
        return end - last;
      }
    }
    return -1;
  }
}
