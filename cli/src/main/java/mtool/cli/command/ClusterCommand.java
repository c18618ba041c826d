package mtool.cli.command;

import mtool.cli.cluster.Cluster;
import mtool.cli.config.ConnectionOptions;
import mtool.cli.term.Terminal;
import picocli.CommandLine.Mixin;

/** A command that talks to a cluster. */
abstract class ClusterCommand extends Subcommand {
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  final int run(Context context) {
    check();
    try (Cluster cluster =
        new Cluster(
            connection.resolve(context.env(), null, context.terminal()::remark),
            context.terminal())) {
      return run(cluster, context.terminal());
    }
  }

  abstract int run(Cluster cluster, Terminal terminal);

  /** Refuses wrong usage before anything is asked of the cluster. */
  void check() {}
}
