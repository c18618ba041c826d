package mtool.cli.command;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Task;
import mtool.cli.sandbox.Entry;
import mtool.cli.sandbox.RemotePath;
import mtool.cli.sandbox.Sandbox;
import mtool.cli.sandbox.SandboxLocator;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Table;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "List a folder of a task's sandbox.")
final class LsCommand extends ClusterCommand {
  @Mixin OneTask task = new OneTask();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "PATH",
      description = "A folder or a file. Default: the task's own folder.")
  String path = ".";

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  int run(Cluster cluster, Terminal terminal) {
    Task found = task.find(cluster, terminal);
    List<Entry> entries =
        new ArrayList<>(new SandboxLocator(cluster, terminal, false).in(found, this::list));
    entries.sort(Comparator.comparing(Entry::name));
    double now = System.currentTimeMillis() / 1e3;
    if (json) {
      JsonOut.printAll(
          terminal,
          entries,
          entry ->
              JsonOut.object()
                  .put("name", entry.name())
                  .put("type", entry.isFile() ? "file" : entry.isFolder() ? "folder" : "other")
                  .put("size", entry.size())
                  .put("mode", entry.mode())
                  .put("owner", entry.owner())
                  .put("group", entry.group())
                  .put("modified", JsonOut.time(entry.modified())));
    } else {
      new Table<Entry>()
          .whole("MODE", Entry::mode)
          .cuttable("OWNER", Entry::owner)
          .whole("SIZE", entry -> entry.isFile() ? Text.size((double) entry.size()) : "-")
          .whole("AGE", entry -> Text.age(now - entry.modified()))
          .whole("NAME", entry -> entry.name() + (entry.isFolder() ? "/" : ""))
          .print(terminal, entries);
    }
    return 0;
  }

  private List<Entry> list(Sandbox sandbox) {
    RemotePath target = sandbox.resolve(path);
    Entry entry = target.equals(sandbox.folder()) ? null : target.stat();
    return entry == null || entry.isFolder() ? target.list() : List.of(entry);
  }
}
