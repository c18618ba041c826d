package mtool.cli.failure;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Work on another thread, whose failure is thrown again where its result is wanted. */
public final class Background<T> {
  /**
   * The first virtual thread to use a socket starts a poller, for which the JVM waits 0.3 s at
   * exit.
   */
  private static final Semaphore PLATFORM_THREADS = new Semaphore(48);

  private final FutureTask<T> task;

  private Background(Callable<T> work) {
    task = new FutureTask<>(work);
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

  public static void pause(Duration pause) {
    try {
      Thread.sleep(pause);
    } catch (InterruptedException _) {
      throw new CancellationException();
    }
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

  /** Waits until a reading of {@link System#nanoTime}, and returns whether the work has ended. */
  public boolean endsBy(long nanoTime) {
    try {
      task.get(nanoTime - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      throw new CancellationException();
    } catch (ExecutionException | TimeoutException _) {
      // The first is for get to throw.
    }
    return task.isDone();
  }

  /** The result, unless the work fails or is not done by a reading of {@link System#nanoTime}. */
  public Optional<T> resultBy(long nanoTime) {
    try {
      return endsBy(nanoTime) ? Optional.of(get()) : Optional.empty();
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
