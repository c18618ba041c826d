package mtool.executor;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import mtool.common.RotatedLogs;
import mtool.executor.cap.LogCap;
import mtool.executor.cap.Relay;
import mtool.executor.process.Program;
import mtool.executor.times.IndexedFile;
import mtool.executor.times.Sampler;
import org.jspecify.annotations.Nullable;

/**
 * What stands between tasks and their stdout and stderr: the time index, and under a cap, the
 * relays.
 */
final class TaskOutputs {
  private final @Nullable Sampler sampler;
  private final @Nullable LogCap cap;
  private final Consumer<String> log;
  private final Map<Integer, List<Relay>> relays = new HashMap<>();

  TaskOutputs(Settings settings, Consumer<String> log) {
    this.sampler = settings.timeIndex() ? new Sampler() : null;
    this.cap = settings.cap();
    this.log = log;
  }

  /**
   * Returns the program with its output led where it must go. Call {@link #started} after any try
   * to start it.
   */
  Program prepare(int key, Program program, Path folder) throws IOException {
    List<IndexedFile> indexes = sampler == null ? List.of() : sampler.add(key, folder);
    boolean sharesOurs = program.stdout() == null;
    if (cap == null) {
      return program;
    } else if (sharesOurs && !Files.isRegularFile(Path.of("/proc/self/fd/1"))) {
      log.accept(
          RotatedLogs.MAX_SIZE
              + " is ignored: stdout is a pipe, so the agent's logger has these files, and rotating them is left to the agent");
      return program;
    }
    List<Relay> pair = relays.computeIfAbsent(key, _ -> new ArrayList<>());
    for (String name : List.of("stdout", "stderr")) {
      pair.add(
          new Relay(
              folder.resolve(name),
              cap,
              indexes.isEmpty() ? null : indexes.get(pair.size()),
              sharesOurs ? pair.size() + 1 : -1,
              log));
    }
    return new Program(
        program.file(),
        program.arguments(),
        program.environment(),
        program.directory(),
        pair.getFirst().pipe(),
        pair.getLast().pipe());
  }

  void started(int key) {
    relays.getOrDefault(key, List.of()).forEach(Relay::start);
  }

  /** Returns when all that the task has written is in its files. */
  void drain(int key) {
    relays.getOrDefault(key, List.of()).forEach(Relay::drain);
  }

  void release(int key) {
    drain(key);
    relays.remove(key);
    if (sampler != null) {
      sampler.remove(key);
    }
  }

  /** Waits a moment for the last samples. */
  void finish() throws InterruptedException {
    if (sampler != null) {
      sampler.finish();
    }
  }
}
