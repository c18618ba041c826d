package mtool.cli.logs;

import java.time.Duration;
import mtool.cli.cluster.Agent;
import mtool.cli.cluster.Master;
import mtool.cli.failure.Background;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.sandbox.Missing;
import mtool.cli.sandbox.RemotePath;
import mtool.cli.term.Channel;

/** A master's or an agent's own log. */
public final class DaemonLog {
  private static final Duration RETRY = Duration.ofSeconds(1);

  private DaemonLog() {}

  public static Snapshot ofAgent(Agent agent) {
    return open(new RemotePath(agent.server, "/slave/log"));
  }

  /** The leader's. A standby would serve its own without a word. */
  public static Snapshot ofMaster(Master master) {
    master.findLeader();
    return open(new RemotePath(master.server, "/master/log"));
  }

  /** Prints the log, and if the options say so follows it until the command is stopped. */
  public static void print(LogOpener opener, Snapshot log) {
    LogStream stream =
        opener.open(
            log,
            new Source("", log.file.server().name(), "log", "", Channel.OUT, false),
            opener.options.lines(),
            true);
    stream.backlog();
    for (boolean troubled = false; opener.options.follow(); ) {
      try {
        Background.pause(stream.poll());
        troubled = false;
      } catch (Failure failure) {
        if (failure.exit != Exit.UNREACHABLE && failure.exit != Exit.NO_FILE) {
          throw failure;
        } else if (!troubled) {
          opener.terminal.remark(failure.getMessage() + " Trying again.");
        }
        troubled = true;
        Background.pause(RETRY);
      }
    }
    stream.sink.end();
  }

  private static Snapshot open(RemotePath file) {
    try {
      return Snapshot.ofDaemonLog(file);
    } catch (Missing _) {
      throw new Missing(
          file.server().name()
              + " serves no log: it was started without --log_dir or --external_log_file. Look on"
              + " its host, with journalctl perhaps.");
    }
  }
}
