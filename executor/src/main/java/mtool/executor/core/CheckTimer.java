package mtool.executor.core;

import java.time.Duration;
import java.util.List;
import mtool.common.Durations;
import org.jspecify.annotations.Nullable;

/** When one check runs: after a delay, then an interval after each result, within a timeout. */
final class CheckTimer {
  private final int key;
  private final CheckKind kind;
  private final Probe probe;
  private final long delay;
  private final long interval;
  private final long timeout;
  private boolean running;
  private long deadline = Moment.NEVER;

  CheckTimer(int key, CheckKind kind, Probe probe, double delay, double interval, double timeout) {
    if (!(delay >= 0 && interval >= 0 && timeout >= 0)) {
      throw new IllegalArgumentException("its delay, interval and timeout must not be negative");
    }
    this.key = key;
    this.kind = kind;
    this.probe = probe;
    this.delay = Moment.nanosOf(delay);
    this.interval = Moment.nanosOf(interval);
    this.timeout = Moment.nanosOf(timeout);
  }

  void start(long now) {
    deadline = now + delay;
  }

  long deadline() {
    return deadline;
  }

  /** Starts a run that is due. Returns a result for one that has timed out. */
  @Nullable CheckResult advance(long now, List<Effect> effects) {
    if (now < deadline) {
      return null;
    }
    if (running) {
      effects.add(new Effect.CancelCheck(key, kind));
      return new CheckResult.None("timed out after " + Durations.format(Duration.ofNanos(timeout)));
    }
    running = true;
    deadline = timeout == 0 ? Moment.NEVER : now + timeout;
    effects.add(new Effect.RunCheck(key, kind, probe));
    return null;
  }

  /** Returns false for a result that nobody waits for. */
  boolean finish(long now) {
    if (!running) {
      return false;
    }
    running = false;
    deadline = now + interval;
    return true;
  }

  void stop(List<Effect> effects) {
    if (running) {
      effects.add(new Effect.CancelCheck(key, kind));
    }
    running = false;
    deadline = Moment.NEVER;
  }
}
