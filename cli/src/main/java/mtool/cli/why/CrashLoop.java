package mtool.cli.why;

import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import mtool.cli.cluster.Task;
import mtool.common.Durations;

/**
 * The recent failures of one name, summed up.
 *
 * @param seconds from the first of them to the last
 * @param byCause of the newest few only, since each takes some reading
 * @param period the usual gap between them in seconds, or 0 if they are not regular
 */
public record CrashLoop(
    int failures,
    double seconds,
    Map<String, Long> byCause,
    Map<String, Long> byAgent,
    double period) {
  private static final double WINDOW_SECONDS = 3600;

  /** The failures of this task's name in the hour up to its own, newest first. */
  public static List<Task> recent(Task task, List<Task> finished) {
    return finished.stream()
        .filter(
            other ->
                other.isFailure()
                    && other.name().equals(task.name())
                    && other.changed() <= task.changed()
                    && task.changed() - other.changed() < WINDOW_SECONDS)
        .sorted(Comparator.comparingDouble(Task::changed).reversed())
        .toList();
  }

  /** Takes at least two failures, newest first. */
  public static CrashLoop of(
      List<Task> failures, List<Verdict> verdicts, UnaryOperator<String> agentName) {
    double[] gaps =
        IntStream.range(1, failures.size())
            .mapToDouble(i -> failures.get(i - 1).changed() - failures.get(i).changed())
            .sorted()
            .toArray();
    double median = gaps[gaps.length / 2];
    boolean regular =
        gaps.length >= 2
            && median >= 1
            && Arrays.stream(gaps).filter(gap -> Math.abs(gap - median) <= median / 4).count() * 4
                >= gaps.length * 3L;
    return new CrashLoop(
        failures.size(),
        failures.getFirst().changed() - failures.getLast().changed(),
        count(verdicts.stream().map(Verdict::summary)),
        count(failures.stream().map(task -> agentName.apply(task.agentId()))),
        regular ? median : 0);
  }

  /** Such as "always exit 3; always on agent-7; about every 40s". */
  String describe() {
    long judged = byCause.values().stream().mapToLong(Long::longValue).sum();
    return (judged < failures ? "the last " + judged + ": " : "")
        + describe(byCause, "")
        + "; "
        + describe(byAgent, "on ")
        + (period > 0
            ? "; about every " + Durations.format(Duration.ofSeconds(Math.round(period)))
            : "");
  }

  private static String describe(Map<String, Long> counts, String preposition) {
    return counts.entrySet().stream()
        .limit(4)
        .map(
            count ->
                (counts.size() == 1 ? "always " : count.getValue() + "x ")
                    + preposition
                    + count.getKey())
        .collect(
            Collectors.joining(
                ", ", "", counts.size() > 4 ? " and " + (counts.size() - 4) + " more" : ""));
  }

  /** Most frequent first. */
  private static Map<String, Long> count(Stream<String> words) {
    Map<String, Long> counts = new LinkedHashMap<>();
    words
        .collect(Collectors.groupingBy(word -> word, TreeMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .forEach(count -> counts.put(count.getKey(), count.getValue()));
    return counts;
  }
}
