package mtool.cli.time;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import mtool.cli.failure.Failure;
import mtool.common.Durations;

/** Work on another thread, whose failure is thrown again where its result is wanted. */
public final class Background<T> {
  /**
   * The first virtual thread to use a socket starts a poller, for which the JVM waits 0.3 s at
   * exit.
   */
  private static final Semaphore PLATFORM_THREADS = new Semaphore(48);

  private final FutureTask<T> task;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

  private Background(Callable<T> work) {
    task =
        new FutureTask<>(work) {
          @Override
          protected void done() {
            ended.complete(true);
          }
        };
    if (PLATFORM_THREADS.tryAcquire()) {
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                task.run();
                PLATFORM_THREADS.release();
              });
    } else {
      Thread.startVirtualThread(task);
    }
  }

  public static <T> Background<T> start(Callable<T> work) {
    return new Background<>(work);
  }

  public static Background<Boolean> run(Runnable work) {
    return start(
        () -> {
          work.run();
          return true;
        });
  }

  /** Does the work for each item, a bounded number at once. The first exception stops the rest. */
  public static <T> void forEach(Collection<T> items, int atOnce, Consumer<T> work) {
    Queue<T> queue = new ConcurrentLinkedQueue<>(items);
    Runnable worker =
        () -> {
          try {
            for (T item = queue.poll(); item != null; item = queue.poll()) {
              work.accept(item);
            }
          } finally {
            queue.clear();
          }
        };
    List<Background<Boolean>> workers =
        Stream.generate(() -> run(worker)).limit(Math.min(atOnce, items.size())).toList();
    // None may still be at work when the exception of another is thrown.
    workers.forEach(each -> each.endsBy(Clock.system().after(Durations.LONGEST)));
    workers.forEach(Background::get);
  }

  /** Runs something once the work has ended, however it ends. */
  public Background<T> whenDone(Runnable action) {
    var _ = ended.thenRun(action);
    return this;
  }

  public boolean isDone() {
    return task.isDone();
  }

  public T get() {
    try {
      return task.get();
    } catch (InterruptedException _) {
      throw new CancellationException();
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case RuntimeException unchecked -> throw unchecked;
        case Error error -> throw error;
        case null, default -> throw new IllegalStateException(e);
      }
    }
  }

  /** Waits until the deadline, and returns whether the work has ended. */
  public boolean endsBy(Deadline deadline) {
    return deadline.await(
        nanos -> {
          try {
            task.get(nanos, TimeUnit.NANOSECONDS);
          } catch (ExecutionException | TimeoutException _) {
            // The first is for get to throw.
          }
          return task.isDone();
        });
  }

  /** The result, unless the work fails or is not done by the deadline. */
  public Optional<T> resultBy(Deadline deadline) {
    try {
      return endsBy(deadline) ? Optional.of(get()) : Optional.empty();
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
