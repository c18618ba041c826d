package mtool.executor.core;

import mtool.common.Durations;
import org.apache.mesos.v1.Protos.DurationInfo;

/**
 * The time as the lifecycle is told it.
 *
 * @param nanos a steady clock that starts near zero, for every deadline
 * @param epochSeconds the wall clock, for timestamps only
 */
public record Moment(long nanos, double epochSeconds) {
  /** A deadline that does not come. */
  public static final long NEVER = Long.MAX_VALUE;

  static long nanosOf(double seconds) {
    return Math.min((long) (seconds * 1e9), Durations.LONGEST.toNanos());
  }

  static long nanosOf(DurationInfo duration) {
    return Math.clamp(duration.getNanoseconds(), 0, Durations.LONGEST.toNanos());
  }
}
