package mtool.executor.times;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import mtool.common.TimeIndex;
import org.jspecify.annotations.Nullable;

/** One output file and its index. After any failure to write, the index simply ends. */
public final class IndexedFile {
  private static final int MOST_ROTATIONS = 100;

  private static final int TAIL = 64;

  private record Stat(@Nullable Object identity, long size) {}

  private final Path file;
  private final Path index;
  private Stat last;
  private byte[] tail;
  private int generation;
  private long millis;
  private boolean broken;
  private boolean begun;

  /** Notes what the file holds before the task starts. It writes nothing yet. */
  public IndexedFile(Path file, long now) {
    this.file = file;
    this.index = file.resolveSibling(file.getFileName() + TimeIndex.SUFFIX);
    this.last = Objects.requireNonNullElse(stat(file), new Stat(null, 0));
    this.tail = readTail(file, last.size());
    this.millis = now;
  }

  /** Renames a log's files. */
  public interface Rotation {
    void run() throws IOException;
  }

  /**
   * Has a rotation carried out, and records it. Sampling alone could not tell how many had passed.
   */
  public synchronized void rotate(Rotation rotation, int filesKept) throws IOException {
    long now = System.currentTimeMillis();
    begin();
    sample(now);
    rotation.run();
    generation++;
    append(TimeIndex.Kind.ROTATED, 0, now);
    last = new Stat(null, 0);
    tail = new byte[0];
    if (generation > filesKept && !broken) {
      dropBefore(generation - filesKept);
    }
  }

  /** Replaces the index by one that starts with the oldest generation that is still on the disk. */
  private void dropBefore(int oldest) {
    Path shorter = Path.of(index + ".new");
    try (InputStream in = new BufferedInputStream(Files.newInputStream(index));
        OutputStream out = Files.newOutputStream(shorter)) {
      out.write(in.readNBytes(TimeIndex.RECORD));
      TimeIndex.Sample first;
      do {
        first = TimeIndex.decode(in.readNBytes(TimeIndex.RECORD), 0).getFirst();
      } while (first.generation() < oldest);
      out.write(
          TimeIndex.encode(
              new TimeIndex.Sample(
                  first.millis(), TimeIndex.Kind.START, first.generation(), first.size())));
      in.transferTo(out);
      Files.move(shorter, index, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException | TimeIndex.UnusableException | NoSuchElementException _) {
      // The longer index is still right.
      var _ = shorter.toFile().delete();
    }
  }

  synchronized void begin() {
    if (begun) {
      return;
    }
    begun = true;
    write(TimeIndex.header(), StandardOpenOption.CREATE_NEW);
    append(TimeIndex.Kind.START, last.size(), millis);
  }

  /** Records any change, as having happened at the given time. */
  synchronized void sample(long when) {
    // "echo >/dev/stderr" truncates the file, and may leave it longer than it was.
    boolean rewritten = !Arrays.equals(tail, readTail(file, last.size()));
    Stat now = stat(file);
    if (now == null) {
      // Between a rename and the new file.
      return;
    }
    if (last.identity() != null && !last.identity().equals(now.identity())) {
      replaced(now, when);
    } else if (now.size() < last.size() || rewritten) {
      generation++;
      append(TimeIndex.Kind.TRUNCATED, now.size(), when);
    } else if (now.size() > last.size()) {
      append(TimeIndex.Kind.GREW, now.size(), when);
    }
    last = now;
    tail = readTail(file, last.size());
  }

  private static byte[] readTail(Path file, long end) {
    byte[] bytes = new byte[(int) Math.min(TAIL, end)];
    // Opening a FIFO would block.
    if (bytes.length > 0 && Files.isRegularFile(file)) {
      try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
        in.seek(end - bytes.length);
        in.readFully(bytes);
      } catch (IOException _) {
        // It is shorter or gone, which its size shows.
      }
    }
    return bytes;
  }

  /** Finds where the old file went, since it may have grown first, and others may have followed. */
  private void replaced(Stat now, long when) {
    List<Stat> newer = new ArrayList<>(List.of(now));
    TimeIndex.Kind kind = TimeIndex.Kind.TRUNCATED;
    for (int number = 1; number <= MOST_ROTATIONS && kind != TimeIndex.Kind.ROTATED; number++) {
      Stat rotated = stat(Path.of(file + "." + number));
      if (rotated == null) {
        break;
      } else if (!Objects.equals(last.identity(), rotated.identity())
          || rotated.size() < last.size()) {
        newer.addFirst(rotated);
      } else {
        kind = TimeIndex.Kind.ROTATED;
        if (rotated.size() > last.size()) {
          append(TimeIndex.Kind.GREW, rotated.size(), when);
        }
      }
    }
    for (Stat each : kind == TimeIndex.Kind.ROTATED ? newer : List.of(now)) {
      generation++;
      append(kind, each.size(), when);
    }
  }

  private void append(TimeIndex.Kind kind, long size, long when) {
    // If the clock steps back, time stands still here until it has caught up.
    millis = Math.max(millis, when);
    broken |= !TimeIndex.fits(generation, size);
    write(
        TimeIndex.encode(new TimeIndex.Sample(millis, kind, generation, size)),
        StandardOpenOption.APPEND);
  }

  private void write(byte[] bytes, StandardOpenOption how) {
    try {
      if (!broken) {
        Files.write(index, bytes, how, StandardOpenOption.WRITE);
      }
    } catch (IOException _) {
      broken = true;
    }
  }

  private static @Nullable Stat stat(Path file) {
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return new Stat(attributes.fileKey(), attributes.size());
    } catch (IOException _) {
      return null;
    }
  }
}
