package mtool.cli.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import mtool.cli.failure.Background;
import mtool.cli.failure.Failure;
import mtool.common.TimeIndex;
import mtool.common.TimeIndex.Sample;
import org.jspecify.annotations.Nullable;

/** Between times and places in one log, by its index. */
public final class IndexedTimes implements LineTimes {
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final int PAUSES = 5;

  private final Snapshot log;
  private final IndexFile index;
  private final boolean live;
  private final Consumer<String> remark;

  /** The generation that was the live file when the log was opened. */
  private final int current;

  /** Rotated files up to this number are known to the index. */
  private int knownParts;

  private @Nullable Sample covering;
  private boolean stalled;
  private boolean unusable;
  private long lookedAt = System.nanoTime();

  private IndexedTimes(Snapshot log, IndexFile index, boolean live, Consumer<String> remark) {
    this.log = log;
    this.index = index;
    this.live = live;
    this.remark = remark;
    this.current = index.last().generation();
    while (log.sizes.containsKey(knownParts + 1) && isRotatedFile(knownParts + 1)) {
      knownParts++;
    }
    if (knownParts < log.sizes.lastKey()) {
      remark.accept(
          "the time index does not cover "
              + log.name()
              + "."
              + (knownParts + 1)
              + " and older files; their lines count as before all others");
    }
  }

  /** Null if the log has no index. {@code live} means that the task may still be writing. */
  static @Nullable IndexedTimes of(Snapshot log, boolean live, Consumer<String> remark) {
    return file(log).map(index -> new IndexedTimes(log, index, live, remark)).orElse(null);
  }

  /** When the task last wrote to this log, in milliseconds, or 0 if that is not known. */
  public static long lastWritten(Snapshot log) {
    try {
      return file(log)
          .map(IndexFile::last)
          .filter(last -> last.kind() != TimeIndex.Kind.START && last.size() >= log.size(0))
          .map(Sample::millis)
          .orElse(0L);
    } catch (TimeIndex.UnusableException _) {
      return 0;
    }
  }

  private static Optional<IndexFile> file(Snapshot log) {
    return log.related.stream()
        .filter(entry -> entry.isFile() && entry.name().equals(log.name() + TimeIndex.SUFFIX))
        .findAny()
        .map(entry -> new IndexFile(log.file.parent().resolve(entry.name()), entry.size()));
  }

  /** The start of the first line that was begun at or after a time. */
  Position cut(Instant time) {
    IndexFile.Found found = index.search(Sample::millis, time.toEpochMilli());
    Sample before = found.before();
    if (before == null) {
      return log.start();
    } else if (found.at() == null) {
      return log.end();
    }
    int part = current - before.generation();
    return part > knownParts
        ? lineStart(knownParts, 0)
        : lineStart(part, Math.min(before.size(), log.size(part)));
  }

  @Override
  public long at(int generation, long offset) {
    if (unusable || generation < -knownParts) {
      return 0;
    }
    long position = TimeIndex.position(current + generation, offset);
    try {
      if (covering == null || covering.position() <= position) {
        awaitCover(position);
        covering = index.search(Sample::position, position + 1).at();
      }
    } catch (TimeIndex.UnusableException | Failure e) {
      // A line is worth more than its time, and has been taken from the cursor already.
      unusable = !(e instanceof Failure);
      covering = null;
      if (unusable) {
        remark.accept(
            "the time index of "
                + log.name()
                + " "
                + e.getMessage()
                + ", so the rest has no times");
      }
    }
    return covering == null
            || covering.generation() != current + generation
            || covering.kind() == TimeIndex.Kind.START
        ? 0
        : covering.millis();
  }

  /** The index trails the output by a moment. One that has stopped is not waited for again. */
  private void awaitCover(long position) {
    if (stalled && System.nanoTime() - lookedAt < TimeUnit.SECONDS.toNanos(1)) {
      return;
    }
    for (int pauses = 0; index.last().position() <= position; pauses++) {
      lookedAt = System.nanoTime();
      if (index.refresh()) {
        stalled = false;
      } else if (stalled || pauses >= (live ? PAUSES : 1)) {
        stalled = true;
        return;
      } else {
        Background.pause(PAUSE);
      }
    }
  }

  /** After a truncation, the old bytes are in NAME.1 only if logrotate copied exactly those. */
  private boolean isRotatedFile(int part) {
    IndexFile.Found change =
        index.search(Sample::position, TimeIndex.position(Math.max(0, current - part + 1), 0));
    return change.before() != null
        && change.at() != null
        && (change.at().kind() == TimeIndex.Kind.ROTATED
            ? change.before().size() <= log.size(part)
            : change.before().size() == log.size(part));
  }

  /** The first start of a line at or after a place. A line can run on into the next file. */
  private Position lineStart(int part, long offset) {
    Integer older = log.sizes.higherKey(part);
    if (offset == 0) {
      return older == null ? new Position(part, 0) : lineStart(older, log.size(older));
    }
    for (int each : log.sizes.headMap(part, true).descendingKeySet()) {
      int stretch = 4096;
      for (long at = each == part ? offset - 1 : 0;
          at < log.size(each);
          at += stretch, stretch = Math.min(16 * stretch, 1 << 20)) {
        int newline =
            new String(
                    log.part(each).readFully(at, (int) Math.min(stretch, log.size(each) - at)),
                    ISO_8859_1)
                .indexOf('\n');
        if (newline >= 0) {
          return new Position(each, at + newline + 1);
        }
      }
    }
    return log.end();
  }
}
