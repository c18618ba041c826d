package mtool.common;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How a process ended: by exiting with a code, or of a signal. */
public sealed interface ExitStatus {
  /** The process called exit. 137 here is not SIGKILL. */
  record Code(int code) implements ExitStatus {}

  /** A signal ended the process. */
  record Signal(int number, boolean coreDumped) implements ExitStatus {}

  /** Decodes the status word of {@code wait4}. */
  static ExitStatus ofWaitStatus(int status) {
    int signal = status & 0x7f;
    return signal == 0 ? new Code((status >> 8) & 0xff) : new Signal(signal, (status & 0x80) != 0);
  }

  /** Reads a message such as "Command exited with status 3", from any of Mesos's executors. */
  static @Nullable ExitStatus ofMessage(String message) {
    Matcher words =
        Pattern.compile(
                "^(?:Command|Container) (?:exited with status (\\d{1,3})\\b|terminated with signal"
                    + " (.+))")
            .matcher(message);
    if (!words.find()) {
      return null;
    }
    if (words.group(1) != null) {
      return new Code(Integer.parseInt(words.group(1)));
    }
    for (int signal = 1; signal <= Signals.HIGHEST; signal++) {
      if (Pattern.matches(
          Pattern.quote(Signals.words(signal)) + "( \\(core dumped\\))?( \\(pid.*|:.*)?",
          words.group(2))) {
        return new Signal(signal, message.contains("(core dumped)"));
      }
    }
    return null;
  }

  /** Reads our executor's labels. */
  static @Nullable ExitStatus ofLabels(Map<String, String> labels) {
    String code = labels.getOrDefault(StatusLabels.EXIT_CODE, "");
    if (code.matches("\\d{1,3}")) {
      return new Code(Integer.parseInt(code));
    }
    String name = labels.get(StatusLabels.SIGNAL);
    for (int signal = 1; name != null && signal <= Signals.HIGHEST; signal++) {
      if (Signals.name(signal).equals(name)) {
        return new Signal(signal, false);
      }
    }
    return null;
  }

  /** The built-in executors' words, which schedulers parse. */
  default String message() {
    return switch (this) {
      case Code exit -> "Command exited with status " + exit.code();
      case Signal signal ->
          "Command terminated with signal "
              + Signals.words(signal.number())
              + (signal.coreDumped() ? " (core dumped)" : "");
    };
  }

  /** What a shell would put in {@code $?}. */
  default int shellCode() {
    return switch (this) {
      case Code exit -> exit.code();
      case Signal signal -> 128 + signal.number();
    };
  }
}
