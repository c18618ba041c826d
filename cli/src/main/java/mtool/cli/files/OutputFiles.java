package mtool.cli.files;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import mtool.cli.failure.Failure;
import mtool.cli.model.Entry;
import mtool.cli.model.Task;

/**
 * Where Aurora's Thermos and Singularity's executor keep a task's output. Their stdout is their
 * own.
 */
public final class OutputFiles {
  private static final String THERMOS = "sandbox/.logs";
  private static final String SINGULARITY = "service.log";
  private static final int MOST_PROCESSES = 20;

  private OutputFiles() {}

  /** Whether a name in the task's folder is worth a closer look. */
  static boolean isSign(Task task, String name) {
    return task.customExecutor().isPresent()
        && !task.isUnderOurExecutor()
        && !task.isNested()
        && (name.equals("sandbox") || name.equals(SINGULARITY) || name.equals(task.id()));
  }

  /** Paths from the task's folder, the last written first. There are none under other executors. */
  public static List<String> of(Sandbox sandbox) {
    Map<String, Entry> found = new TreeMap<>();
    for (Entry sign :
        sandbox.logs().stream().filter(entry -> isSign(sandbox.task(), entry.name())).toList()) {
      if (sign.isFile() && sign.name().equals(SINGULARITY)) {
        found.put(SINGULARITY, sign);
      } else if (sign.name().equals("sandbox")) {
        list(sandbox, THERMOS)
            .filter(Entry::isFolder)
            .limit(MOST_PROCESSES)
            .forEach(process -> addLastRun(sandbox, THERMOS + "/" + process.name(), found));
      } else {
        list(sandbox, sign.name())
            .filter(entry -> entry.isFile() && entry.name().equals(SINGULARITY))
            .forEach(entry -> found.put(sign.name() + "/" + SINGULARITY, entry));
      }
    }
    return found.entrySet().stream()
        .sorted(
            Map.Entry.comparingByValue(
                Comparator.comparing((Entry entry) -> entry.size() > 0)
                    .thenComparing(Entry::modified)
                    .reversed()))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static void addLastRun(Sandbox sandbox, String process, Map<String, Entry> found) {
    list(sandbox, process)
        .map(Entry::name)
        .filter(name -> name.matches("\\d{1,9}"))
        .max(Comparator.comparingInt(Integer::parseInt))
        .ifPresent(
            run ->
                list(sandbox, process + "/" + run)
                    .filter(entry -> entry.isFile() && entry.name().matches("std(out|err)"))
                    .forEach(entry -> found.put(process + "/" + run + "/" + entry.name(), entry)));
  }

  private static Stream<Entry> list(Sandbox sandbox, String folder) {
    try {
      return sandbox.folder().resolve(folder).list().stream();
    } catch (Failure.Missing | Failure.NotAFile _) {
      return Stream.empty();
    }
  }
}
