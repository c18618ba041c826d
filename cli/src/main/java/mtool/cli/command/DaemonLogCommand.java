package mtool.cli.command;

import java.util.List;
import java.util.stream.Collectors;
import mtool.cli.cluster.AgentEntry;
import mtool.cli.cluster.Cluster;
import mtool.cli.failure.Failure;
import mtool.cli.logs.DaemonLog;
import mtool.cli.logs.LogOpener;
import mtool.cli.logs.LogOptions;
import mtool.cli.logs.Snapshot;
import mtool.cli.term.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** What {@code agent-log} and {@code master-log} share. */
abstract class DaemonLogCommand extends ClusterCommand {
  @Mixin LineOptions lines = new LineOptions();

  abstract Snapshot open(Cluster cluster);

  @Override
  void check() {
    lines.filter(false);
  }

  @Override
  int run(Cluster cluster, Terminal terminal) {
    LogOptions options =
        new LogOptions(
            List.of(),
            null,
            lines.lines,
            lines.filter(false),
            lines.json,
            lines.follow,
            false,
            null,
            null);
    DaemonLog.print(new LogOpener(cluster, terminal, options, false), open(cluster));
    return 0;
  }

  @Command(description = "Print an agent's own log.")
  static final class OfAgent extends DaemonLogCommand {
    @Parameters(paramLabel = "AGENT", description = "Its hostname, address or id.")
    String agent = "";

    @Override
    Snapshot open(Cluster cluster) {
      List<AgentEntry> found = cluster.agentsCalled(agent);
      if (found.size() > 1) {
        throw Failure.usage(
            "'"
                + agent
                + "' names "
                + found.size()
                + " agents: "
                + found.stream().map(AgentEntry::id).collect(Collectors.joining(", "))
                + ". Give one id.");
      }
      return DaemonLog.ofAgent(cluster.agent(found.getFirst()));
    }
  }

  @Command(description = "Print the leading master's own log.")
  static final class OfMaster extends DaemonLogCommand {
    @Override
    Snapshot open(Cluster cluster) {
      return DaemonLog.ofMaster(cluster.master);
    }
  }
}
