package mtool.cli.command;

import java.util.List;
import mtool.cli.cluster.Cluster;
import mtool.cli.config.ConnectionOptions;
import mtool.cli.run.Driver;
import mtool.cli.run.Journal;
import mtool.cli.run.Run;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Table;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code attach} and {@code kill} share: they pick a run up from its journal. */
abstract class ResumeCommand extends Subcommand {
  @Mixin ConnectionOptions connection = new ConnectionOptions();

  int resume(Context context, String name, Driver.Mode mode) {
    Terminal terminal = context.terminal();
    try (Journal journal = Journal.ofExisting(Journal.folder(context.env()), name)) {
      Run run = journal.load().orElseThrow();
      if (mode == Driver.Mode.KILL && run.isDone() && !run.isUnknownToTheCluster()) {
        terminal.remark(name + " is over already: " + run.summary());
        return 0;
      } else if (mode == Driver.Mode.KILL) {
        // First of all, so that the wish holds even if the master cannot be reached now.
        run.wantKilled();
        journal.save(run);
      }
      try (Cluster cluster =
          new Cluster(
              connection.resolve(context.env(), run.master(), terminal::remark), terminal)) {
        run.adoptUnrecordedFramework(cluster.master);
        return new Driver(
                cluster, terminal, run, mode, journal::save, new RunCause(cluster, terminal))
            .drive();
      }
    }
  }

  @Command(
      description = {
        "Pick a run up again: print its output from the start, and exit with its code.",
        "With no name, list the runs."
      })
  static final class Attach extends ResumeCommand {
    @Parameters(paramLabel = "RUN", arity = "0..1", description = "The run's name.")
    @Nullable String name;

    @Option(names = "--json", description = "List the runs as JSON.")
    boolean json;

    @Override
    int run(Context context) {
      Terminal terminal = context.terminal();
      if (name != null) {
        return resume(context, name, Driver.Mode.FOREGROUND);
      }
      List<Run> runs =
          Journal.list(
              Journal.folder(context.env()), failure -> terminal.remark(failure.getMessage()));
      if (json) {
        JsonOut.printAll(
            terminal,
            runs,
            run ->
                JsonOut.object()
                    .put("name", run.name())
                    .put("master", run.master())
                    .put("started", JsonOut.time(run.createdMillis() / 1e3))
                    .put("done", run.isDone())
                    .put("summary", run.summary())
                    .put("exit_code", run.isDone() ? Integer.valueOf(run.exitCode()) : null));
      } else {
        new Table<Run>()
            .whole("RUN", Run::name)
            .whole("STATE", run -> run.isDone() ? "exit " + run.exitCode() : "open")
            .whole("AGE", run -> Text.age((System.currentTimeMillis() - run.createdMillis()) / 1e3))
            .cuttable("LAST HEARD", Run::summary)
            .cuttable("MASTER", Run::master)
            .print(terminal, runs);
      }
      return 0;
    }
  }

  @Command(description = "Kill a run's tasks and remove its framework.")
  static final class Kill extends ResumeCommand {
    @Parameters(paramLabel = "RUN", description = "The run's name.")
    String name = "";

    @Override
    int run(Context context) {
      return resume(context, name, Driver.Mode.KILL);
    }
  }
}
