package mtool.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import mtool.cli.cluster.AgentEntry;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Master;
import mtool.cli.cluster.Resources;
import mtool.cli.cluster.Task;
import mtool.cli.term.Colour;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Table;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = {
      "List agents, with what is used of each.",
      "One that has not come back since a failover is 'recovering'. One that the master has lost,"
          + " but that still has tasks, is 'unreachable'."
    })
final class AgentsCommand extends ClusterCommand {
  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  int run(Cluster cluster, Terminal terminal) {
    List<AgentEntry> agents = new ArrayList<>(cluster.master.agents());
    agents.sort(Comparator.comparing(AgentEntry::hostname).thenComparing(AgentEntry::id));
    // The master lists no agent that it has lost. Only its count, and their tasks, tell of them.
    long lost = Math.round(cluster.master.metrics().getOrDefault("slaves_unreachable", 0.0));
    if (lost > 0) {
      Set<String> listed =
          agents.stream().map(AgentEntry::id).collect(Collectors.toCollection(HashSet::new));
      List<Task> stranded =
          cluster.master.tasks(
              Master.Query.all(""),
              task ->
                  task.state().matches("TASK_(UNREACHABLE|LOST)") && listed.add(task.agentId()));
      stranded.forEach(
          task ->
              agents.add(
                  new AgentEntry(
                      task.agentId(),
                      "",
                      "",
                      0,
                      "unreachable",
                      "",
                      0,
                      Resources.NONE,
                      Resources.NONE,
                      Map.of())));
      if (lost > stranded.size()) {
        terminal.remark(
            "the master counts "
                + Text.count(lost, "unreachable agent")
                + " and names only those with tasks; try: mtool master-log --grep unreachable");
      }
    }
    if (json) {
      JsonOut.printAll(terminal, agents, AgentsCommand::toJson);
      return 0;
    }
    double now = System.currentTimeMillis() / 1e3;
    new Table<AgentEntry>()
        .whole("ID", AgentEntry::id)
        .whole("HOSTNAME", AgentEntry::hostname)
        .whole("STATE", AgentEntry::state)
        .coloured(state -> state.equals("active") ? Colour.GREEN : Colour.RED)
        .cuttable(
            "CPUS",
            agent -> Text.number(agent.used().cpus()) + "/" + Text.number(agent.total().cpus()))
        .cuttable(
            "MEM",
            agent ->
                Text.size(agent.used().mem() * (1 << 20))
                    + "/"
                    + Text.size(agent.total().mem() * (1 << 20)))
        .cuttable("AGE", agent -> agent.registered() > 0 ? Text.age(now - agent.registered()) : "-")
        .cuttable("VERSION", AgentEntry::version)
        .cuttable(
            "ATTRIBUTES",
            agent ->
                agent.attributes().entrySet().stream()
                    .map(Object::toString)
                    .collect(Collectors.joining(",")))
        .print(terminal, agents);
    return 0;
  }

  private static JsonNode toJson(AgentEntry agent) {
    ObjectNode json =
        JsonOut.object()
            .put("id", agent.id())
            .put("hostname", JsonOut.orNull(agent.hostname()))
            .put("address", agent.ip().isEmpty() ? null : agent.ip() + ":" + agent.port())
            .put("state", agent.state())
            .put("version", JsonOut.orNull(agent.version()))
            .put("registered", JsonOut.time(agent.registered()));
    json.set("resources", agent.total().toJson());
    json.set("used", agent.used().toJson());
    return json.set("attributes", JsonOut.object(agent.attributes()));
  }
}
