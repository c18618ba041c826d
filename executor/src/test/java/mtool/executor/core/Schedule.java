package mtool.executor.core;

import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;

/** A simulation's clock, its dice, and what is yet to happen. */
final class Schedule {
  private record Entry(long time, long order, Runnable action) {}

  final Random random;
  long now;

  private final PriorityQueue<Entry> queue =
      new PriorityQueue<>(Comparator.comparingLong(Entry::time).thenComparingLong(Entry::order));
  private long count;

  Schedule(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  /** A span of up to that many seconds. */
  long within(double seconds) {
    return (long) (random.nextDouble() * seconds * 1e9);
  }

  void after(long nanos, Runnable action) {
    queue.add(new Entry(now + nanos, count++, action));
  }

  /** Runs the next action, or {@code tick} if its time comes first. */
  void step(long tickAt, Runnable tick) {
    boolean ticks = queue.isEmpty() || tickAt <= queue.peek().time();
    now = Math.max(now, ticks ? tickAt : queue.peek().time());
    (ticks ? tick : queue.remove().action()).run();
  }
}
