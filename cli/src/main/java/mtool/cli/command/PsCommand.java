package mtool.cli.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mtool.cli.cluster.AgentEntry;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Master;
import mtool.cli.cluster.Usage;
import mtool.cli.failure.Failure;
import mtool.cli.failure.Listener;
import mtool.cli.find.Listing;
import mtool.cli.find.TaskFilter;
import mtool.cli.find.TaskFinder;
import mtool.cli.find.TaskPattern;
import mtool.cli.model.Task;
import mtool.cli.term.Colour;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Table;
import mtool.cli.text.Text;
import mtool.cli.time.Background;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = {
      "List tasks, newest first.",
      "AGE is the time since a task started, or since it ended if it has."
    })
final class PsCommand extends ClusterCommand {
  @Parameters(
      paramLabel = "TASK",
      arity = "0..1",
      description =
          "Only tasks that match: an id, a name, a Marathon app id, a glob, or part of one.")
  @Nullable String pattern;

  @Option(
      names = {"-a", "--all"},
      description = "Finished tasks too.")
  boolean all;

  @Option(
      names = "--failed",
      description = "Only tasks that failed, were lost, or were killed as unhealthy.")
  boolean failed;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "Also tasks that ended since then, such as 10m or 02:14.")
  @Nullable String since;

  @Option(
      names = "--usage",
      description =
          "Ask the agents for live CPU and memory, which are those of a task's whole executor.")
  boolean usage;

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Mixin FilterOptions filters = new FilterOptions();

  private Instant from = Instant.MIN;

  @Override
  void check(Context context) {
    if (since != null) {
      from =
          TimeArgument.parse(
              "--since", since, context.clock().now().atZone(ZoneId.systemDefault()));
    }
  }

  @Override
  void run(Cluster cluster, Context context) {
    Background<List<AgentEntry>> agents = Background.start(cluster.master::agents);
    TaskFilter filter = filters.resolve(cluster);
    TaskFinder finder = new TaskFinder(cluster, filter);
    Listing<PsRow> listing =
        pattern == null
            ? cluster.master.tasks(
                Master.Query.all(filter.frameworkId()),
                () -> new Listing<>(TaskPattern.ANY, filter, this::row))
            : finder.search(pattern, parsed -> new Listing<>(parsed, filter, this::row));
    if (pattern != null && listing.isEmpty()) {
      throw finder.notFound(pattern);
    }
    List<PsRow> rows = listing.rows();
    rows.sort(Comparator.comparing(PsRow::recency).reversed());
    Map<String, String> hostnames = new HashMap<>();
    agents.get().forEach(agent -> hostnames.put(agent.id(), agent.hostname()));
    Map<String, Map<String, Usage>> measured =
        usage ? measure(cluster, context.listener(), rows, agents.get()) : Map.of();
    Function<PsRow, Optional<Usage>> used =
        row ->
            Optional.ofNullable(measured.get(row.agentId()))
                .filter(_ -> !row.isTerminal())
                .map(onAgent -> onAgent.get(row.usageKey()));
    if (json) {
      JsonOut.printAll(
          context.terminal(),
          rows,
          row -> {
            ObjectNode object = row.toJson(hostnames.get(row.agentId()));
            return !usage
                ? object
                : object
                    .put("cpus_used", used.apply(row).map(Usage::cpus).orElse(null))
                    .put("mem_used_bytes", used.apply(row).map(Usage::residentBytes).orElse(null));
          });
    } else {
      table(hostnames, used, context.clock().now()).print(context.terminal(), rows);
      if (rows.isEmpty() && listing.hidden() > 0 && !failed && since == null) {
        context
            .listener()
            .remark("none is running; -a shows " + Text.count(listing.hidden(), "finished task"));
      }
    }
  }

  private @Nullable PsRow row(Task task) {
    boolean shown =
        task.isTerminal()
            ? (failed ? task.isFailure() : all || since != null) && task.livedUntil(from)
            : !failed;
    return shown ? PsRow.of(task) : null;
  }

  private Table<PsRow> table(
      Map<String, String> hostnames, Function<PsRow, Optional<Usage>> used, Instant now) {
    Table<PsRow> table =
        new Table<PsRow>()
            .whole("ID", PsRow::id)
            .cuttable("NAME", PsRow::name)
            .whole("STATE", PsRow::shownState)
            .coloured(Colour::ofState)
            .whole("AGE", row -> row.started() != null ? Text.age(row.recency(), now) : "-");
    if (usage) {
      table
          .whole(
              "CPU",
              row ->
                  used.apply(row)
                      .map(
                          it ->
                              Text.number(Math.round(it.cpus() * 100) / 100.0)
                                  + "/"
                                  + Text.number(row.cpus()))
                      .orElse("-"))
          .whole(
              "MEM",
              row ->
                  used.apply(row)
                      .map(
                          it ->
                              Text.size((double) it.residentBytes())
                                  + "/"
                                  + Text.size(row.mem() * (1 << 20)))
                      .orElse("-"));
    }
    if (failed) {
      table.cuttable("CAUSE", row -> Objects.requireNonNullElse(row.cause(), "-"));
    }
    return table.cuttable(
        "AGENT",
        row ->
            hostnames.getOrDefault(row.agentId(), Objects.requireNonNullElse(row.agentId(), "-")));
  }

  private Map<String, Map<String, Usage>> measure(
      Cluster cluster, Listener listener, List<PsRow> rows, List<AgentEntry> agents) {
    Set<String> busy =
        rows.stream()
            .filter(row -> !row.isTerminal())
            .flatMap(row -> Stream.ofNullable(row.agentId()))
            .collect(Collectors.toSet());
    Map<String, Background<Map<String, Usage>>> asking = new LinkedHashMap<>();
    agents.stream()
        .filter(agent -> busy.contains(agent.id()))
        .forEach(
            agent ->
                asking.put(
                    agent.id(),
                    Background.start(() -> Usage.measure(cluster.agent(agent), cluster.clock))));
    Map<String, Map<String, Usage>> measured = new HashMap<>();
    asking.forEach(
        (agent, answer) -> {
          try {
            measured.put(agent, answer.get());
          } catch (Failure failure) {
            listener.problem(cluster.agent(agent).entry.hostname(), failure);
          }
        });
    return measured;
  }
}
