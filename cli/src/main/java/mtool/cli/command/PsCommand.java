package mtool.cli.command;

import java.util.List;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Master;
import mtool.cli.cluster.Task;
import mtool.cli.term.Colour;
import mtool.cli.term.Table;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "List tasks, newest first.")
final class PsCommand extends ClusterCommand {
  @Option(
      names = {"-a", "--all"},
      description = "Finished tasks too.")
  boolean all;

  @Override
  int run(Cluster cluster, Terminal terminal) {
    List<Task> tasks =
        cluster.master.tasks(Master.Query.all(""), task -> all || !task.isTerminal());
    double now = System.currentTimeMillis() / 1e3;
    new Table<Task>()
        .whole("ID", Task::id)
        .cuttable("NAME", Task::name)
        .whole("STATE", Task::shortState)
        .coloured(Colour::ofState)
        .whole("AGE", task -> task.started() > 0 ? Text.age(now - task.started()) : "-")
        .print(terminal, tasks);
    return 0;
  }
}
