package mtool.cli.why;

import java.util.List;

/**
 * A cause, with what shows it and what to do.
 *
 * @param summary a few words for a table, such as "exit 3"
 */
public record Verdict(
    Cause cause, String summary, String sentence, List<String> evidence, String next) {
  static Verdict of(Cause cause, String sentence, String evidence, String next) {
    return new Verdict(
        cause,
        cause.id().replace('-', ' '),
        sentence,
        evidence.isEmpty() ? List.of() : List.of(evidence),
        next);
  }

  Verdict summarised(String words) {
    return new Verdict(cause, words, sentence, evidence, next);
  }
}
