package mtool.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Copying and removing folders, and running the JDK's tools. */
final class Tree {
  private Tree() {}

  static void copy(Path from, Path to) throws IOException {
    for (Path file : walk(from)) {
      Path target = to.resolve(from.relativize(file)).normalize();
      if (!Files.isDirectory(file)) {
        Files.createDirectories(requireNonNull(target.getParent()));
        Files.copy(file, target, StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
  }

  static void delete(Path root) throws IOException {
    if (Files.exists(root)) {
      for (Path file : walk(root).reversed()) {
        Files.delete(file);
      }
    }
  }

  /** Everything under a folder, the folder first. */
  static List<Path> walk(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.sorted().toList();
    }
  }

  static void write(Path file, String text) throws IOException {
    Files.createDirectories(requireNonNull(file.getParent()));
    Files.writeString(file, text);
  }

  /** Runs a program and returns what it printed, which is shown only if it fails. */
  static String run(Map<String, String> env, int expected, Object... command)
      throws IOException, InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder(Arrays.stream(command).map(Object::toString).toList())
            .redirectErrorStream(true);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("MTOOL_") || name.startsWith("MESOS_"));
    builder.environment().putAll(env);
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != expected) {
      throw new IOException(
          builder.command() + " exited with " + process.exitValue() + ":\n" + output);
    }
    return output;
  }
}
