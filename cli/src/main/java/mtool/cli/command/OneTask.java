package mtool.cli.command;

import mtool.cli.cluster.Cluster;
import mtool.cli.find.TaskFinder;
import mtool.cli.model.Task;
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

  Task find(Cluster cluster, Context context) {
    return new TaskFinder(cluster, filters.resolve(cluster))
        .find(pattern)
        .one(previous, context.clock().now(), context.listener());
  }
}
