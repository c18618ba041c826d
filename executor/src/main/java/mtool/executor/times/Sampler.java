package mtool.executor.times;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * The one thread that keeps every task's index. It sleeps while tasks are silent, and nothing ever
 * waits for it but the executor's exit, briefly.
 */
public final class Sampler {
  private static final int POLL_MILLIS = 200;

  private record Output(int mark, List<IndexedFile> files) {}

  private final Changes changes = new Changes();
  private final Queue<Runnable> orders = new ConcurrentLinkedQueue<>();
  private final Map<Integer, Output> outputs = new HashMap<>();
  private final Pace pace = new Pace();
  private final long origin = System.nanoTime();

  /** The steady time since which writes may have gone unseen. */
  private long unseenSince;

  public Sampler() {
    Thread.ofPlatform().name("times").daemon().start(this::run);
  }

  /** Call it just before the task starts. It returns the indexes of stdout and stderr. */
  public List<IndexedFile> add(int key, Path folder) {
    long now = System.currentTimeMillis();
    Output output =
        new Output(
            changes.watch(folder),
            List.of(
                new IndexedFile(folder.resolve("stdout"), now),
                new IndexedFile(folder.resolve("stderr"), now)));
    order(
        () -> {
          outputs.put(key, output);
          for (IndexedFile file : output.files()) {
            file.begin();
            file.sample(System.currentTimeMillis());
          }
        });
    return output.files();
  }

  /** Takes the last sample of a task. */
  public void remove(int key) {
    order(
        () -> {
          Output output = outputs.remove(key);
          if (output != null) {
            sample(output);
            changes.unwatch(output.mark());
          }
        });
  }

  /** Waits a moment for the last samples. */
  public void finish() throws InterruptedException {
    CountDownLatch done = new CountDownLatch(1);
    order(done::countDown);
    var _ = done.await(200, TimeUnit.MILLISECONDS);
  }

  private void order(Runnable order) {
    orders.add(order);
    changes.wake();
  }

  private void run() {
    while (true) {
      Set<Integer> written = changes.take();
      boolean polling = false;
      for (Output output : outputs.values()) {
        polling |= output.mark() == Changes.UNWATCHED;
        if (output.mark() == Changes.UNWATCHED
            || written.contains(output.mark())
            || written.contains(Changes.UNWATCHED)) {
          sample(output);
        }
      }
      unseenSince = steadyMillis();
      if (written.isEmpty() && !polling) {
        changes.await(orders.isEmpty() ? -1 : 0, true);
        // A write wakes us at once, so whatever is new was written just now.
        unseenSince = steadyMillis();
        obey();
        continue;
      }
      long end = unseenSince + Math.max(pace.pauseAfter(unseenSince), polling ? POLL_MILLIS : 0);
      for (long left = end - steadyMillis(); left > 0; left = end - steadyMillis()) {
        changes.await((int) left, false);
        obey();
      }
    }
  }

  private void obey() {
    for (Runnable order = orders.poll(); order != null; order = orders.poll()) {
      order.run();
    }
  }

  /** The bytes came at some time since we last looked, so the middle is never far off. */
  private void sample(Output output) {
    long when = System.currentTimeMillis() - (steadyMillis() - unseenSince) / 2;
    for (IndexedFile file : output.files()) {
      file.sample(when);
    }
  }

  private long steadyMillis() {
    return (System.nanoTime() - origin) / 1_000_000;
  }
}
