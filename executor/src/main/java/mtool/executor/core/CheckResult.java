package mtool.executor.core;

import mtool.common.ExitStatus;

/** What one run of a check found. */
public sealed interface CheckResult {
  /** The command ended. */
  record Command(ExitStatus status) implements CheckResult {}

  /** The server answered. */
  record Http(int status) implements CheckResult {}

  /** The connection was made, or refused. */
  record Tcp(boolean connected) implements CheckResult {}

  /** The check timed out or could not be made. */
  record None(String why) implements CheckResult {}

  default boolean passed() {
    return switch (this) {
      case Command command -> command.status().shellCode() == 0;
      case Http http -> http.status() >= 200 && http.status() < 400;
      case Tcp tcp -> tcp.connected();
      case None _ -> false;
    };
  }

  default String describe() {
    return switch (this) {
      case Command command -> command.status().message();
      case Http http -> "HTTP status " + http.status();
      case Tcp tcp -> tcp.connected() ? "TCP connection made" : "TCP connection failed";
      case None none -> none.why();
    };
  }
}
