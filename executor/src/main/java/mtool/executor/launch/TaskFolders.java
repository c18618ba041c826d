package mtool.executor.launch;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Makes a task's own folder under {@code tasks/}. An id is never trusted as a path. */
final class TaskFolders {
  private static final int LONGEST_NAME = 200;

  private final Path sandbox;
  private int repeats = 1;

  TaskFolders(Path sandbox) {
    this.sandbox = sandbox;
  }

  /** Returns the new folder's path within the sandbox. */
  String create(String taskId) throws IOException {
    Files.createDirectories(sandbox.resolve("tasks"));
    String base = "tasks/" + name(taskId);
    for (String folder = base; ; folder = base + "~" + ++repeats) {
      try {
        Files.createDirectory(sandbox.resolve(folder));
      } catch (FileAlreadyExistsException _) {
        continue;
      }
      // So that readers find both files, even if the launch fails.
      Files.createFile(sandbox.resolve(folder).resolve("stdout"));
      Files.createFile(sandbox.resolve(folder).resolve("stderr"));
      return folder;
    }
  }

  private static String name(String taskId) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < Math.min(taskId.length(), LONGEST_NAME); i++) {
      char c = taskId.charAt(i);
      name.append(c < ' ' || c > '~' || c == '/' || c == '\\' || (c == '.' && i == 0) ? '_' : c);
    }
    return name.isEmpty() ? "_" : name.toString();
  }
}
