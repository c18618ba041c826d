package mtool.cli.logs;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Background;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;

/** Prints what some tasks have written so far, one task after another, or merged by time. */
public final class Backlog {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private Backlog() {}

  public static void print(LogOpener opener, List<Task> tasks) {
    IdentityHashMap<Task, Background<List<LogStream>>> opening = new IdentityHashMap<>();
    for (Task task : tasks) {
      opening.put(task, Background.start(() -> opener.open(task)));
    }
    // A task whose agent is slow to answer goes to the back of the queue.
    List<LogStream> toMerge = new ArrayList<>();
    long patience = System.nanoTime() + PATIENCE.toNanos();
    for (Deque<Task> queue = new ArrayDeque<>(tasks); !queue.isEmpty(); ) {
      Task task = queue.removeFirst();
      if (!queue.isEmpty()
          && !requireNonNull(opening.get(task))
              .endsBy(Math.max(patience, System.nanoTime() + 1_000_000))) {
        queue.add(task);
        continue;
      }
      try {
        for (LogStream stream : requireNonNull(opening.remove(task)).get()) {
          if (opener.options.needsTimes()) {
            toMerge.add(stream);
          } else {
            stream.backlog();
            stream.sink.end();
          }
        }
      } catch (Failure failure) {
        if (tasks.size() == 1 || failure.exit == Exit.USAGE) {
          throw failure;
        }
        opener.report(task.id(), failure);
      }
    }
    Merge.print(opener, toMerge);
  }
}
