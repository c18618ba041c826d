package mtool.cli.logs;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import mtool.cli.failure.Failure;
import mtool.cli.time.Background;
import org.jspecify.annotations.Nullable;

/** Prints the backlogs of several logs as one, in the order of their times. */
final class TimeMerge {
  private TimeMerge() {}

  /** One log's lines, read a batch ahead on a thread of its own. */
  private static final class Feed {
    final BlockingQueue<List<Line>> batches = new ArrayBlockingQueue<>(1);
    final Background<Boolean> reading;
    final String task;
    final int order;
    Iterator<Line> batch = Collections.emptyIterator();
    @Nullable Line head;

    /** A line with no time keeps its place after the one before it. */
    long millis;

    Feed(LogStream stream, int order, boolean toTheEnd) {
      this.order = order;
      this.task = stream.sink.source.subject();
      stream.sink.sendTo(this::put);
      reading =
          Background.start(
              () -> {
                try {
                  stream.backlog();
                  if (toTheEnd) {
                    stream.sink.end();
                  }
                  return true;
                } finally {
                  put(List.of());
                }
              });
    }

    boolean advance() throws InterruptedException {
      if (!batch.hasNext()) {
        batch = batches.take().iterator();
      }
      head = batch.hasNext() ? batch.next() : null;
      millis = head == null ? millis : Math.max(millis, head.millis());
      return head != null;
    }

    private void put(List<Line> lines) {
      try {
        batches.put(lines);
      } catch (InterruptedException _) {
        throw new CancellationException();
      }
    }
  }

  /** Afterwards each stream prints for itself again. */
  static void print(LogJob job, List<LogStream> streams) {
    List<Feed> feeds = new ArrayList<>();
    streams.forEach(stream -> feeds.add(new Feed(stream, feeds.size(), !job.options().follow())));
    PriorityQueue<Feed> queue =
        new PriorityQueue<>(
            Comparator.<Feed>comparingLong(feed -> feed.millis)
                .thenComparingInt(feed -> feed.order));
    try {
      for (Feed feed : feeds) {
        advance(job, feed, queue);
      }
      for (Feed feed = queue.poll(); feed != null; feed = queue.poll()) {
        job.sink().lines(List.of(requireNonNull(feed.head)));
        advance(job, feed, queue);
      }
    } catch (InterruptedException _) {
      throw new CancellationException();
    }
    streams.forEach(stream -> stream.sink.sendTo(job.sink()::lines));
  }

  private static void advance(LogJob job, Feed feed, Queue<Feed> queue)
      throws InterruptedException {
    try {
      if (feed.advance()) {
        queue.add(feed);
      } else {
        feed.reading.get();
      }
    } catch (Failure failure) {
      job.listener().problem(feed.task, failure);
    }
  }
}
