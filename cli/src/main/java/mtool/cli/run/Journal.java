package mtool.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;

/** One run's file, and the lock that keeps a second client from driving it. */
public final class Journal implements AutoCloseable {
  private static final Duration KEPT_WHEN_DONE = Duration.ofDays(7);
  private static final String SUFFIX = ".json";

  private final Path file;
  private final FileChannel lock;

  /** Takes the lock of the named run, whether or not there is such a run yet. */
  public Journal(Path folder, String name) {
    file = file(folder, name);
    try {
      Files.createDirectories(folder, ownerOnly("rwx------"));
      lock =
          FileChannel.open(
              sibling(file, ".lock"),
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              ownerOnly("rw-------"));
      if (lock.tryLock() == null) {
        lock.close();
        throw Failure.usage(
            "another mtool is driving the run '"
                + name
                + "'. Press Ctrl-C there to kill it, read along with 'mtool logs -f', or choose"
                + " another --name.");
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Where journals are kept, by the XDG rules. */
  public static Path folder(Map<String, String> env) {
    Path state = Path.of(env.getOrDefault("XDG_STATE_HOME", ""));
    return (state.isAbsolute()
            ? state
            : Path.of(env.getOrDefault("HOME", System.getProperty("user.home")), ".local", "state"))
        .resolve("mtool")
        .resolve("runs");
  }

  /** Takes the lock of a run that must exist. */
  public static Journal ofExisting(Path folder, String name) {
    if (!Files.exists(file(folder, name))) {
      throw Failure.usage(
          "no run called '"
              + name
              + "' was started from this account. 'mtool attach' lists the runs.");
    }
    return new Journal(folder, name);
  }

  /** Every run that can be read, newest first. The others are reported. */
  public static List<Run> list(Path folder, Consumer<Failure> unreadable) {
    List<Run> runs = new ArrayList<>();
    for (Path file : files(folder)) {
      try {
        runs.add(read(file));
      } catch (Failure failure) {
        unreadable.accept(failure);
      }
    }
    runs.sort(Comparator.comparingLong(Run::createdMillis).reversed());
    return runs;
  }

  /** Removes the journals of runs that have been done for a week. */
  public static void prune(Path folder) {
    for (Path file : files(folder)) {
      try {
        if (System.currentTimeMillis() - file.toFile().lastModified() > KEPT_WHEN_DONE.toMillis()
            && read(file).isDone()) {
          remove(file);
        }
      } catch (Failure | IOException _) {
        // What cannot be read is left untouched.
      }
    }
  }

  public Optional<Run> load() {
    return Files.exists(file) ? Optional.of(read(file)) : Optional.empty();
  }

  /** Returns only when the new state would survive a power cut. */
  public void save(Run run) {
    Path temporary = sibling(file, ".tmp");
    try {
      try (FileChannel out =
          FileChannel.open(
              temporary,
              Set.of(
                  StandardOpenOption.CREATE,
                  StandardOpenOption.WRITE,
                  StandardOpenOption.TRUNCATE_EXISTING),
              ownerOnly("rw-------"))) {
        Channels.newOutputStream(out).write(JournalFormat.write(run));
        out.force(true);
      }
      Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
      if (isPosix()) {
        try (FileChannel folder = FileChannel.open(requireNonNull(file.getParent()))) {
          folder.force(true);
        }
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** Forgets a run that never reached the cluster. */
  public void discard() {
    try {
      remove(file);
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  private static Run read(Path file) {
    try {
      JsonNode json = new ObjectMapper().readTree(Files.readAllBytes(file));
      if (json.path("version").asInt() > JournalFormat.VERSION) {
        throw Failure.usage(
            file
                + " has format "
                + json.path("version")
                + ", from a newer mtool, and is left untouched. Use that version.");
      } else if (json.path("version").asInt() < 1) {
        throw new IOException("it has no version");
      }
      return JournalFormat.read(json);
    } catch (IOException e) {
      throw new Failure(
          Exit.USAGE,
          file
              + " is damaged ("
              + (e instanceof JsonProcessingException ? "it is not whole JSON" : Failure.reason(e))
              + "), and is left untouched. 'mtool frameworks' shows whether its run is still on the"
              + " cluster.",
          e);
    }
  }

  private static void remove(Path file) throws IOException {
    Files.deleteIfExists(file);
    Files.deleteIfExists(sibling(file, ".lock"));
  }

  private static List<Path> files(Path folder) {
    return Stream.of(Objects.requireNonNullElse(folder.toFile().list(), new String[0]))
        .filter(name -> name.endsWith(SUFFIX))
        .map(folder::resolve)
        .toList();
  }

  private static Path file(Path folder, String name) {
    return folder.resolve(URLEncoder.encode(name, UTF_8).replace("*", "%2A") + SUFFIX);
  }

  private static Path sibling(Path file, String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  private static boolean isPosix() {
    return FileSystems.getDefault().supportedFileAttributeViews().contains("posix");
  }

  private static FileAttribute<?>[] ownerOnly(String mode) {
    return isPosix()
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(mode))
        }
        : new FileAttribute<?>[0];
  }

  private Failure unwritable(IOException e) {
    return new Failure(
        Exit.NOT_RUN,
        "cannot keep the journal "
            + file
            + ": "
            + Failure.reason(e)
            + ". Free some space, or set XDG_STATE_HOME.",
        e);
  }
}
