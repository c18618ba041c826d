package mtool.cli.logs;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import mtool.cli.failure.Failure;
import mtool.cli.model.Task;
import mtool.cli.time.Background;
import mtool.cli.time.Deadline;

/** Prints what some tasks have written so far, one task after another, or merged by time. */
public final class Backlog {
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private Backlog() {}

  public static void print(LogJob job, List<Task> tasks) {
    IdentityHashMap<Task, Background<List<LogStream>>> opening = new IdentityHashMap<>();
    for (Task task : tasks) {
      opening.put(task, Background.start(() -> LogOpener.open(job, task, job.options().lines())));
    }
    // A task whose agent is slow to answer goes to the back of the queue.
    List<LogStream> toMerge = new ArrayList<>();
    Deadline patience = job.clock().after(PATIENCE);
    for (Deque<Task> queue = new ArrayDeque<>(tasks); !queue.isEmpty(); ) {
      Task task = queue.removeFirst();
      if (!queue.isEmpty()
          && !requireNonNull(opening.get(task))
              .endsBy(patience.hasPassed() ? job.clock().after(Duration.ofMillis(1)) : patience)) {
        queue.add(task);
        continue;
      }
      try {
        for (LogStream stream : requireNonNull(opening.remove(task)).get()) {
          if (job.options().needsTimes()) {
            toMerge.add(stream);
          } else {
            stream.backlog();
            stream.sink.end();
          }
        }
      } catch (Failure failure) {
        if (tasks.size() == 1 || failure instanceof Failure.Usage) {
          throw failure;
        }
        job.listener().problem(task.id(), failure);
      }
    }
    TimeMerge.print(job, toMerge);
  }
}
