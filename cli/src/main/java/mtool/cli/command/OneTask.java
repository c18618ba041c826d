package mtool.cli.command;

import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Task;
import mtool.cli.find.FilterOptions;
import mtool.cli.find.TaskFinder;
import mtool.cli.term.Terminal;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The argument and the flags of a command that works on a single task. */
final class OneTask {
  @Parameters(
      index = "0",
      paramLabel = "TASK",
      description = "An id, a name, a Marathon app id, a glob, or part of one.")
  String pattern = "";

  @Option(
      names = {"-p", "--previous"},
      description = "The newest match that has finished.")
  boolean previous;

  @Mixin FilterOptions filters = new FilterOptions();

  Task find(Cluster cluster, Terminal terminal) {
    return new TaskFinder(cluster, filters.resolve(cluster)).find(pattern).one(previous, terminal);
  }
}
