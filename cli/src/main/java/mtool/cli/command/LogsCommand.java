package mtool.cli.command;

import java.util.ArrayList;
import java.util.List;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Task;
import mtool.cli.find.FilterOptions;
import mtool.cli.find.TaskFinder;
import mtool.cli.logs.Backlog;
import mtool.cli.logs.LineFilter;
import mtool.cli.logs.LogOpener;
import mtool.cli.logs.LogOptions;
import mtool.cli.term.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Print a task's output, live or long dead.",
      "The task's stdout goes to stdout, and its stderr to stderr."
    })
final class LogsCommand extends ClusterCommand {
  @Parameters(
      paramLabel = "TASK",
      arity = "1..*",
      description = "An id, a name, a Marathon app id, a glob, or part of one.")
  List<String> tasks = new ArrayList<>();

  @Option(
      names = {"-n", "--tail"},
      paramLabel = "N",
      description = "Only the last N lines of each file.")
  @Nullable Long lines;

  @Option(names = "--stdout", description = "Only stdout.")
  boolean stdout;

  @Option(names = "--stderr", description = "Only stderr, printed to stdout.")
  boolean stderr;

  @Option(names = "--file", paramLabel = "PATH", description = "Another file of the sandbox.")
  @Nullable String file;

  @Mixin FilterOptions filters = new FilterOptions();

  @Override
  int run(Cluster cluster, Terminal terminal) {
    TaskFinder finder = new TaskFinder(cluster, filters.resolve(cluster));
    List<Task> chosen =
        tasks.stream()
            .flatMap(typed -> finder.find(typed).current(terminal).stream())
            .distinct()
            .toList();
    List<String> streams =
        stdout == stderr ? LogOptions.BOTH : List.of(stdout ? "stdout" : "stderr");
    LogOpener opener =
        new LogOpener(
            cluster,
            terminal,
            new LogOptions(streams, file, lines, LineFilter.ALL, false, false, false, null, null),
            chosen.size() > 1);
    Backlog.print(opener, chosen);
    return opener.exitCode();
  }
}
