package mtool.cli.command;

import java.nio.file.Path;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.sandbox.Copier;
import mtool.cli.sandbox.CopyPlan;
import mtool.cli.sandbox.SandboxLocator;
import mtool.cli.term.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "Copy a file or a folder out of a task's sandbox.",
      "What is not a regular file is skipped, with a remark."
    })
final class CpCommand extends ClusterCommand {
  @Mixin OneTask task = new OneTask();

  @Parameters(
      index = "1",
      paramLabel = "PATH",
      description = "A file or a folder. '.' is all of the task's folder.")
  String path = ".";

  @Parameters(
      index = "2",
      paramLabel = "DEST",
      description = "The copy's name, or a folder to put it into.")
  String destination = ".";

  @Override
  int run(Cluster cluster, Terminal terminal) {
    Task found = task.find(cluster, terminal);
    Path to = Path.of(destination);
    if (destination.endsWith("/") && !to.toFile().isDirectory() && !to.toFile().mkdirs()) {
      throw new Failure(
          Exit.OTHER,
          "cannot make the folder " + destination + "; check that its parent is writable");
    }
    return new Copier(
            new SandboxLocator(cluster, terminal, false)
                .in(found, sandbox -> new CopyPlan(sandbox, path, to, terminal::remark)),
            terminal)
        .copy();
  }
}
