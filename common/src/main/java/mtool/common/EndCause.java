package mtool.common;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The values of the {@code mtool.cause} label. */
public enum EndCause {
  EXITED,
  SIGNALED,
  KILLED,
  UNHEALTHY,
  DEADLINE,
  SHUTDOWN,
  AGENT_LOST,
  GROUP_FAILED,
  LAUNCH_FAILED;

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns null for a missing value, and for one from a newer executor. */
  public static @Nullable EndCause of(@Nullable String label) {
    for (EndCause cause : values()) {
      if (cause.label().equals(label)) {
        return cause;
      }
    }
    return null;
  }
}
