package mtool.cli.command;

import mtool.cli.cluster.Cluster;
import mtool.cli.run.Driver;
import mtool.cli.run.JobOptions;
import mtool.cli.run.Run;
import mtool.cli.term.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = {
      "Run a command on the cluster, print its output, and exit with its code.",
      "Ctrl-C kills it."
    })
final class RunCommand extends ClusterCommand {
  @Mixin JobOptions job = new JobOptions();

  @Override
  int run(Cluster cluster, Terminal terminal) {
    Run run = new Run(job.toJob(), cluster.connection.master().text(), System.currentTimeMillis());
    return new Driver(
            cluster,
            terminal,
            run,
            Driver.Mode.FOREGROUND,
            _ -> {},
            new RunCause(cluster, terminal))
        .drive();
  }
}
