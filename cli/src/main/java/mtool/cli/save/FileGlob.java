package mtool.cli.save;

import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.PatternSyntaxException;
import java.util.stream.IntStream;
import mtool.cli.archive.RecordReader;
import mtool.cli.failure.Failure;
import mtool.cli.files.Sandbox;
import mtool.cli.model.Entry;

/**
 * The files of a sandbox that a glob names. If it names a folder, it stands for all that is in it.
 */
final class FileGlob {
  private static final int MOST_FOLDERS = 200;
  private static final int MOST_FILES = 1000;
  private static final int DEEPEST = 10;

  private final String glob;
  private final PathMatcher matcher;
  private final List<String> steps;

  FileGlob(String typed) {
    glob = typed.replaceAll("^(?:/mnt/mesos/sandbox/|\\./|/)|/+$", "");
    steps = List.of(glob.split("/", -1));
    if (glob.isEmpty() || steps.contains("..")) {
      throw Failure.usage("--file '" + typed + "' must be a path within the sandbox");
    }
    matcher = matcher(glob);
  }

  /** Each entry is named by its path. The folders on the way to the files are among them. */
  List<Entry> find(Sandbox sandbox, List<Entry> top, Consumer<String> remark) {
    List<Entry> found = new ArrayList<>();
    Deque<Entry> queue = new ArrayDeque<>(top);
    for (int folders = 0; !queue.isEmpty(); ) {
      Entry entry = queue.removeFirst();
      if (!RecordReader.isSafe(entry.name())) {
        remark.accept("'" + entry.name() + "' is left out, since a record cannot hold that name");
      } else if (folders > MOST_FOLDERS || found.size() > MOST_FILES) {
        remark.accept(
            "--file '"
                + glob
                + "' leads to more than "
                + MOST_FILES
                + " files or "
                + MOST_FOLDERS
                + " folders, and the rest are left out");
        break;
      } else if (entry.isFile() && isNamed(entry.name())) {
        found.add(entry);
      } else if (entry.isFolder() && mayHoldOne(entry.name())) {
        folders++;
        found.add(entry);
        list(sandbox, entry.name())
            .forEach(
                inner -> queue.add(inner.with(entry.name() + "/" + inner.name(), inner.size(), 0)));
      }
    }
    return found;
  }

  private boolean isNamed(String path) {
    Path file = Path.of(path);
    // As in a shell with globstar, "**/x" is also an x at the top.
    return IntStream.rangeClosed(1, file.getNameCount())
        .mapToObj(count -> file.subpath(0, count))
        .anyMatch(
            each ->
                matcher.matches(each)
                    || (glob.startsWith("**/") && matcher.matches(Path.of(".").resolve(each))));
  }

  private boolean mayHoldOne(String folder) {
    Path path = Path.of(folder);
    int depth = path.getNameCount();
    return depth < DEEPEST
        && (glob.contains("**")
            || glob.contains("{")
            || isNamed(folder)
            || (depth < steps.size()
                && matcher(String.join("/", steps.subList(0, depth))).matches(path)));
  }

  private static List<Entry> list(Sandbox sandbox, String folder) {
    try {
      return sandbox.folder().resolve(folder).list();
    } catch (Failure.NotAFile _) {
      return List.of();
    }
  }

  private static PathMatcher matcher(String glob) {
    try {
      return FileSystems.getDefault().getPathMatcher("glob:" + glob);
    } catch (PatternSyntaxException e) {
      throw new Failure.Usage("--file '" + glob + "' is not a glob: " + e.getDescription())
          .because(e);
    }
  }
}
