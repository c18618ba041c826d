package mtool.cli.crash;

import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import mtool.common.Signals;

/** Finds the error that a program did not outlive. It quotes, and when unsure it finds nothing. */
public final class Crashes {
  private static final List<BiFunction<Lines, Integer, Optional<Crash>>> KINDS =
      List.of(
          ScriptCrashes::python,
          ScriptCrashes::ruby,
          JvmCrashes::fatalReport,
          JvmCrashes::exception,
          JvmCrashes::node,
          NativeCrashes::go,
          NativeCrashes::rust,
          NativeCrashes::c,
          ErrorLines::at);

  /** The codes with which runtimes exit after an uncaught error: most, Go and Rust. */
  private static final Set<Integer> UNCAUGHT = Set.of(1, 2, 101);

  /** How long before the end an error may have been written and still be its cause. */
  private static final Duration LOGGED_WITHIN = Duration.ofSeconds(10);

  private static final Duration FATAL_WITHIN = Duration.ofMinutes(2);

  /**
   * The end of one stream.
   *
   * @param lines without blank ones
   * @param silence how long before the program's end it was last written, or zero if that is not
   *     known
   */
  public record Output(List<String> lines, Duration silence) {}

  /** An error, and the index of the output that holds it. */
  public record Found(int output, Crash crash, boolean fatal) {}

  private Crashes() {}

  /** Takes the outputs in order of preference, and the exit code as a shell would give it. */
  public static Optional<Found> find(List<Output> outputs, OptionalInt code) {
    List<Found> found = new ArrayList<>();
    for (int index = 0; index < outputs.size(); index++) {
      Output output = outputs.get(index);
      boolean workedOn =
          outputs.stream()
              .anyMatch(
                  other ->
                      !other.lines().isEmpty()
                          && output.silence().minus(other.silence()).toSeconds() >= 2
                          && !Aftermath.isTraceOrChatter(other.lines().getLast()));
      last(index, new Lines(output.lines()), code)
          .filter(
              each ->
                  output.silence().compareTo(each.fatal() ? FATAL_WITHIN : LOGGED_WITHIN) <= 0
                      && (each.fatal() || !workedOn))
          .ifPresent(found::add);
    }
    return found.stream().filter(Found::fatal).findFirst().or(() -> found.stream().findFirst());
  }

  private static Optional<Found> last(int output, Lines lines, OptionalInt code) {
    List<Crash> crashes = new ArrayList<>();
    BitSet errors = new BitSet();
    for (int at = 0; at < lines.all().size(); at++) {
      int start = at;
      Crash crash =
          KINDS.stream()
              .flatMap(kind -> kind.apply(lines, start).stream())
              .findFirst()
              .orElse(null);
      if (crash != null && !crash.text().isEmpty() && crash.line() < lines.all().size()) {
        crashes.add(crash);
        errors.set(start, crash.end());
        at = crash.end() - 1;
      }
    }
    // No mere log line explains a signal.
    boolean signalled = code.orElse(0) > 128 && code.orElse(0) <= 128 + Signals.HIGHEST;
    Found best = null;
    for (Crash crash : crashes) {
      boolean fatal =
          crash.weight() == Crash.Weight.ABORT
              || (crash.weight() == Crash.Weight.FATAL
                  && (crash.where().isEmpty() || UNCAUGHT.contains(code.orElse(1))));
      if ((fatal || !signalled)
          && !Aftermath.outlived(lines, crash, fatal, errors)
          && (best == null || replaces(lines, best, crash, fatal))) {
        best = new Found(output, crash, fatal);
      }
    }
    return Optional.ofNullable(best);
  }

  /** A later error counts, unless it is a lesser one, or only trouble on the way down. */
  private static boolean replaces(Lines lines, Found earlier, Crash later, boolean fatal) {
    if (earlier.fatal() != fatal) {
      return fatal
          || (earlier.crash().end() >= later.line() - Lines.MESSAGE
              && earlier.crash().where().isEmpty()
              && !later.where().isEmpty());
    }
    return !later.text().startsWith("ERR!")
        && !Aftermath.isGoingDown(later.text())
        && IntStream.range(earlier.crash().end(), later.line())
            .mapToObj(lines::get)
            .noneMatch(
                line ->
                    !line.startsWith(" ") && !line.startsWith("\t") && Aftermath.isGoingDown(line));
  }
}
