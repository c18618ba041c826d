package mtool.cli.command;

import java.nio.file.Path;
import mtool.cli.cluster.Cluster;
import mtool.cli.config.ConnectionOptions;
import mtool.cli.failure.Failure;
import mtool.cli.net.Server;
import mtool.cli.run.Driver;
import mtool.cli.run.Job;
import mtool.cli.run.JobOptions;
import mtool.cli.run.Journal;
import mtool.cli.run.Run;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Run a command on the cluster, print its output, and exit with its code.",
      "Ctrl-C kills the job. If this client ends in any other way, the job runs on, and 'mtool"
          + " attach' picks it up."
    })
final class RunCommand extends Subcommand {
  @Mixin JobOptions work = new JobOptions();

  @Option(
      names = {"-d", "--detach"},
      description = "Print the run's name and leave once every instance has started.")
  boolean detach;

  @Option(names = "--dry-run", description = "Print the task as JSON, and run nothing.")
  boolean dryRun;

  @Mixin ConnectionOptions connection = new ConnectionOptions();

  @Override
  int run(Context context) {
    Terminal terminal = context.terminal();
    if (dryRun) {
      JsonOut.print(terminal, work.toJson(context.env()));
      return 0;
    }
    Job job = work.toJob(context.env());
    Path folder = Journal.folder(context.env());
    Journal.prune(folder);
    try (Cluster cluster =
            new Cluster(connection.resolve(context.env(), null, terminal::remark), terminal);
        Journal journal = new Journal(folder, job.name())) {
      if (journal.load().filter(old -> !old.isDone()).isPresent()) {
        String name = Text.shellWord(job.name());
        throw Failure.usage(
            "a run called "
                + name
                + " is not over. See 'mtool attach "
                + name
                + "' or 'mtool kill "
                + name
                + "', or choose another --name.");
      }
      Run run = new Run(job, cluster.connection.master().text(), System.currentTimeMillis());
      journal.save(run);
      try {
        int code =
            new Driver(
                    cluster,
                    terminal,
                    run,
                    detach ? Driver.Mode.DETACH : Driver.Mode.FOREGROUND,
                    journal::save,
                    new RunCause(cluster, terminal))
                .drive();
        if (detach) {
          terminal.println(job.name());
        }
        return code;
      } catch (Failure failure) {
        if (run.isUnknownToTheCluster() && Server.mayHaveArrived(failure)) {
          terminal.remark(
              "the master may have made a framework for this run; 'mtool kill "
                  + Text.shellWord(job.name())
                  + "' removes it");
        } else if (run.isUnknownToTheCluster()) {
          journal.discard();
        }
        throw failure;
      }
    }
  }
}
