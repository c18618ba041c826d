package mtool.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.Callable;

/** Times two things in turn, so that whatever else the machine does falls on both. */
final class Pairs {
  private Pairs() {}

  /** Each callable gives its own time in milliseconds. The first pair warms up and is left out. */
  static void compare(
      String work,
      String target,
      int pairs,
      Callable<Double> ours,
      String rivalName,
      Callable<Double> rival)
      throws Exception {
    double[] mine = new double[pairs];
    double[] theirs = new double[pairs];
    double[] ratios = new double[pairs];
    for (int i = -1; i < pairs; i++) {
      int at = Math.max(0, i);
      mine[at] = ours.call();
      theirs[at] = rival.call();
      ratios[at] = mine[at] / theirs[at];
    }
    double ratio = median(ratios);
    report(
        work,
        "%.0f ms, beside %.0f ms for %s: %s"
            .formatted(
                median(mine),
                median(theirs),
                rivalName,
                ratio < 0.5 ? "%.1fx faster".formatted(1 / ratio) : "%.2fx".formatted(ratio)),
        target);
  }

  static void report(String work, String figure, String target) {
    System.out.println("| " + work + " | " + figure + " | " + target + " |");
  }

  /** The time of a whole process, which must succeed. Its output is thrown away. */
  static double time(Map<String, String> env, String... command) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().putAll(env);
    long start = System.nanoTime();
    assertThat(builder.start().waitFor()).as(String.join(" ", command)).isZero();
    return (System.nanoTime() - start) / 1e6;
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
