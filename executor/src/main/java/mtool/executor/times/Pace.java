package mtool.executor.times;

/**
 * How soon to sample again: at once in a burst, but on average seldom enough to bound the index.
 */
final class Pace {
  /** Two files at 16 bytes this often are 9.2 MB a day, and half of it is the error of a time. */
  static final int STEADY_MILLIS = 300;

  private static final int BURST_MILLIS = 10;
  private static final long MOST_SAVED = 200L * STEADY_MILLIS;

  private long saved = MOST_SAVED;
  private long lastMillis;

  /** Takes the steady time of a sample, and returns the pause before the next. */
  int pauseAfter(long millis) {
    saved = Math.max(0, Math.min(MOST_SAVED, saved + millis - lastMillis) - STEADY_MILLIS);
    lastMillis = millis;
    return saved >= STEADY_MILLIS ? BURST_MILLIS : STEADY_MILLIS;
  }
}
