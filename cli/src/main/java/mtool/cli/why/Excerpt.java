package mtool.cli.why;

import java.util.ArrayList;
import java.util.List;
import mtool.cli.logs.MesosLines;
import mtool.cli.text.Text;

/** The last lines that a task itself wrote, fit for a screen. */
public record Excerpt(String stream, List<String> lines) {
  private static final int LINES = 8;
  private static final String BINARY = "(binary output)";

  /** From stderr or, if the task wrote nothing there, from stdout. */
  public static Excerpt of(Evidence evidence) {
    List<String> stderr = ownLines(evidence, Log.STDERR);
    List<String> shown = new ArrayList<>();
    for (String line : stderr.isEmpty() ? ownLines(evidence, Log.STDOUT) : stderr) {
      // As on a terminal, a progress bar leaves only its last state.
      String plain =
          line.substring(line.stripTrailing().lastIndexOf('\r') + 1)
              .replaceAll("\033\\[[0-9;]*[mK]", "")
              .stripTrailing();
      boolean binary =
          line.indexOf(0) >= 0
              || plain.chars().filter(c -> c == 0xfffd || (c < ' ' && c != '\t')).count() * 5
                  > plain.length();
      if (!binary || shown.isEmpty() || !shown.getLast().equals(BINARY)) {
        shown.add(binary ? BINARY : Text.cut(plain, 500));
      }
    }
    return new Excerpt(
        stderr.isEmpty() ? "stdout" : "stderr",
        shown.subList(Math.max(0, shown.size() - LINES), shown.size()));
  }

  static List<String> ownLines(Evidence evidence, Log log) {
    MesosLines mesos = new MesosLines(evidence.task().isUnderOurExecutor());
    return evidence.lines(log).stream()
        .map(line -> line.substring(0, mesos.ownLength(line)))
        .filter(line -> !line.isBlank())
        .toList();
  }
}
