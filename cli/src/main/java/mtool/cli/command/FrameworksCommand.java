package mtool.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Comparator;
import java.util.List;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.FrameworkEntry;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Table;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "List frameworks.")
final class FrameworksCommand extends ClusterCommand {
  @Option(
      names = {"-a", "--all"},
      description = "Those that have ended too.")
  boolean all;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  int run(Cluster cluster, Terminal terminal) {
    List<FrameworkEntry> frameworks =
        cluster.master.frameworks("").stream()
            .filter(framework -> all || !framework.state().equals("completed"))
            .sorted(Comparator.comparingDouble(FrameworkEntry::registered).reversed())
            .toList();
    double now = System.currentTimeMillis() / 1e3;
    if (json) {
      JsonOut.printAll(terminal, frameworks, FrameworksCommand::toJson);
    } else {
      new Table<FrameworkEntry>()
          .whole("ID", FrameworkEntry::id)
          .cuttable("NAME", FrameworkEntry::name)
          .whole("STATE", FrameworkEntry::state)
          .whole("TASKS", framework -> Integer.toString(framework.tasks()))
          .cuttable("CPUS", framework -> Text.number(framework.used().cpus()))
          .cuttable("MEM", framework -> Text.size(framework.used().mem() * (1 << 20)))
          .cuttable(
              "AGE",
              framework ->
                  framework.registered() > 0 ? Text.age(now - framework.registered()) : "-")
          .print(terminal, frameworks);
    }
    return 0;
  }

  private static JsonNode toJson(FrameworkEntry framework) {
    ObjectNode json =
        JsonOut.object()
            .put("id", framework.id())
            .put("name", framework.name())
            .put("state", framework.state())
            .put("user", framework.user())
            .put("tasks", framework.tasks())
            .put("registered", JsonOut.time(framework.registered()))
            .put("unregistered", JsonOut.time(framework.unregistered()));
    framework.roles().forEach(json.putArray("roles")::add);
    return json.set("used", framework.used().toJson());
  }
}
