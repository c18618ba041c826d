package mtool.cli.logs;

import java.time.Duration;
import java.util.function.Consumer;
import mtool.cli.time.Clock;

/** One file of one task, open and ready to print. */
final class LogStream {
  private static final Duration BUSY_POLL = Duration.ofMillis(200);
  private static final Duration QUIET_POLL = Duration.ofSeconds(2);

  final LineSplitter sink;

  private final Cursor cursor;
  private final Position end;
  private boolean backlogDone;
  private final Clock clock;
  private Duration lastNews;

  LogStream(
      LogFiles log,
      Position start,
      Position end,
      LineSplitter sink,
      Consumer<String> remark,
      Clock clock) {
    this.clock = clock;
    this.lastNews = clock.elapsed();
    this.sink = sink;
    this.end = end;
    this.cursor = new Cursor(log, start, sink, remark);
  }

  /** Prints what was there when the log was opened. */
  void backlog() {
    if (!backlogDone) {
      // Should this fail, polls carry on from the same byte.
      backlogDone = true;
      cursor.drainTo(end);
    }
  }

  /** Prints what is new. Returns how long to wait: the longer it has been quiet, the longer. */
  Duration poll() {
    backlog();
    if (cursor.poll(false)) {
      lastNews = clock.elapsed();
    } else {
      sink.idle();
    }
    return Duration.ofNanos(
        Math.clamp(
            clock.since(lastNews).toNanos() / 10, BUSY_POLL.toNanos(), QUIET_POLL.toNanos()));
  }

  /** Prints the last bytes of a log that is no longer written. */
  void finish() {
    backlog();
    for (int round = 0; round < 10 && cursor.poll(true); round++) {
      sink.idle();
    }
    sink.end();
  }
}
