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

  /** What older versions, and the agent's launcher, print bare. */
  private static final Pattern BARE =
      Pattern.compile(
          "(?:Received (?:SUBSCRIBED|LAUNCH|KILL|SHUTDOWN) event|(?:Subscribed|Registered)"
              + " (?:docker )?executor on \\S+|Forked command at \\d+|Command (?:exited with"
              + " status|terminated with signal) .* \\(pid: \\d+\\)|Executing pre-exec command"
              + " '.*'|Marked '/' as rslave|Failed to synchronize with agent \\(it's probably"
              + " exited\\)|WARNING: Logging before InitGoogleLogging.*)\n?");

  /** A line of the tree of processes that is printed at a kill. */
  private static final Pattern TREE = Pattern.compile("[ |\\\\]*-[-+]- \\d+ .*\n?");

  private final boolean onlyAtTheStart;
  private boolean taskHasBegun;
  private boolean inProcessTree;

  /** Our executor writes nothing there, so under it Mesos's lines all come before the task's. */
  public MesosLines(boolean underOurExecutor) {
    onlyAtTheStart = underOurExecutor;
  }

  /** Judges a line without its neighbours. */
  public static boolean isMesos(String line) {
    return GLOG.matcher(line).lookingAt()
        || BARE.matcher(line).matches()
        || TREE.matcher(line).matches();
  }

  private static boolean isBracket(String line) {
    return line.strip().equals("[") || line.strip().equals("]") || line.strip().equals("[  ]");
  }

  /** How much of a line is the task's own: all, none, or what it wrote before Mesos went on. */
  public int ownLength(String line) {
    if (onlyAtTheStart && taskHasBegun) {
      return line.length();
    } else if (inProcessTree && TREE.matcher(line).matches()) {
      return 0;
    } else if (inProcessTree && isBracket(line)) {
      inProcessTree = line.strip().equals("[");
      return 0;
    }
    Matcher glog = GLOG.matcher(line);
    if (line.contains("pp:") && glog.find()) {
      inProcessTree = line.contains("following process trees");
      return glog.start();
    }
    boolean own = !BARE.matcher(line).matches();
    taskHasBegun |= own && !line.isBlank();
    return own ? line.length() : 0;
  }
}
