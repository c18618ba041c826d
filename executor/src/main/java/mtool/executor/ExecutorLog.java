package mtool.executor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * The executor's own log. It is written on a thread of its own and dropped when it cannot be, so
 * that a full or hung disk never holds up an update.
 */
final class ExecutorLog {
  static final long LIMIT = 1 << 20;

  private static final int BACKLOG = 1000;
  private static final int LONGEST_LINE = 1000;

  private record Entry(long millis, String line) {}

  private final File file;
  private final BlockingQueue<Entry> backlog = new LinkedBlockingQueue<>(BACKLOG);
  private final Thread writer = Thread.ofPlatform().name("log").daemon().unstarted(this::writeAll);

  ExecutorLog(Path file) {
    this.file = file.toFile();
    writer.start();
  }

  void add(String line) {
    backlog.offer(new Entry(System.currentTimeMillis(), line));
  }

  /** Waits a moment for what is left to be written. */
  void close() throws InterruptedException {
    backlog.offer(new Entry(0, ""));
    writer.join(200);
  }

  private void writeAll() {
    try {
      for (Entry entry = backlog.take(); entry.millis() != 0; entry = backlog.take()) {
        write(entry);
      }
    } catch (InterruptedException _) {
      // Nobody is left to log for.
    }
  }

  private void write(Entry entry) {
    String line =
        entry.line().substring(0, Math.min(LONGEST_LINE, entry.line().length())).replace('\n', ' ');
    boolean append = file.length() < LIMIT || file.renameTo(new File(file + ".1"));
    try (OutputStream out = new FileOutputStream(file, append)) {
      out.write((Instant.ofEpochMilli(entry.millis()) + " " + line + "\n").getBytes(UTF_8));
    } catch (IOException _) {
      // There is nowhere else to say so: stderr belongs to the task.
    }
  }
}
