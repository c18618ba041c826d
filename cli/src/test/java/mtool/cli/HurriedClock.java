package mtool.cli;

import java.time.Duration;
import java.time.Instant;
import mtool.cli.time.Clock;

/** Real time at several times its speed, for tests that would otherwise sit through long waits. */
record HurriedClock(int speed) implements Clock {
  @Override
  public Instant now() {
    return Clock.system().now();
  }

  @Override
  public Duration elapsed() {
    return Clock.system().elapsed().multipliedBy(speed);
  }

  @Override
  public boolean await(Duration longest, Wait wait) {
    return Clock.system().await(longest.dividedBy(speed), wait);
  }
}
