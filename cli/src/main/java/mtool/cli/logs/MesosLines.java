package mtool.cli.logs;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows the lines that the fetcher and the built-in executors write into a task's output. */
public final class MesosLines {
  /** By source file, since a task may use glog too. */
  private static final Pattern GLOG =
      Pattern.compile(
          "[IWEF]\\d{4}(?:\\d{4})? \\d\\d:\\d\\d:\\d\\d\\.\\d{6} +\\d+"
              + " (?:exec|executor|default_executor|fetcher|process|logging|openssl|checker|checker_process|health_checker|docker|launch|parse|libevent_ssl_socket)\\.[ch]pp:\\d+]"
              + " ");

  /** What they print bare: older versions, and the tree of processes at a kill. */
  private static final Pattern BARE =
      Pattern.compile(
          "(?:Received (?:SUBSCRIBED|LAUNCH|KILL|SHUTDOWN) event|(?:Subscribed|Registered)"
              + " (?:docker )?executor on \\S+|Forked command at \\d+|Command (?:exited with"
              + " status|terminated with signal) .* \\(pid: \\d+\\)|Executing pre-exec command"
              + " '.*'|Marked '/' as rslave|Failed to synchronize with agent \\(it's probably"
              + " exited\\)|WARNING: Logging before InitGoogleLogging.*|[ |\\\\]*-[-+]- \\d+"
              + " .*)\n"
              + "?");

  private boolean inProcessTree;

  /** Judges a line without its neighbours. */
  public static boolean isMesos(String line) {
    return GLOG.matcher(line).lookingAt() || BARE.matcher(line).matches();
  }

  private static boolean isBracket(String line) {
    return line.strip().equals("[") || line.strip().equals("]") || line.strip().equals("[  ]");
  }

  /** How much of a line is the task's own: all, none, or what it wrote before Mesos went on. */
  public int ownLength(String line) {
    if (inProcessTree && isBracket(line)) {
      inProcessTree = line.strip().equals("[");
      return 0;
    }
    Matcher glog = GLOG.matcher(line);
    if (line.contains("pp:") && glog.find()) {
      inProcessTree = line.contains("following process trees");
      return glog.start();
    }
    return BARE.matcher(line).matches() ? 0 : line.length();
  }
}
