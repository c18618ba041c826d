package mtool.cli.sandbox;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import mtool.cli.cluster.Agent;
import mtool.cli.cluster.AgentState;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Background;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;

/** Finds the folder of one run of a task. */
public final class SandboxLocator {
  private static final long GUESS_NANOS = 20_000_000;

  private final Cluster cluster;
  private final Terminal terminal;
  private final long created = System.nanoTime();
  private final boolean forFollowing;

  /**
   * Make one after the tasks have been found.
   *
   * @param forFollowing whether the folder must stay right after the task ends, as "latest" does
   *     not
   */
  public SandboxLocator(Cluster cluster, Terminal terminal, boolean forFollowing) {
    this.cluster = cluster;
    this.terminal = terminal;
    this.forFollowing = forFollowing;
  }

  /**
   * Does something in the task's folder. If that throws {@link Missing}, it is tried by any other
   * path to the same folder, and at last the failure says whether a file or the folder is missing.
   */
  public <T> T in(Task task, Function<Sandbox, T> action) {
    Agent agent = cluster.agent(task.agentId());
    boolean knownRun = !task.container().isEmpty();
    List<Supplier<Optional<Sandbox>>> ways = new ArrayList<>();
    Supplier<Optional<Sandbox>> virtual = () -> Optional.of(latest(agent, task));
    Supplier<Optional<Sandbox>> own = () -> own(agent, task);
    if (knownRun && task.isTerminal()) {
      ways.add(() -> own.get().or(virtual));
    } else {
      ways.addAll(knownRun && forFollowing ? List.of(own, virtual) : List.of(virtual, own));
    }
    Map<Sandbox, Missing> tried = new LinkedHashMap<>();
    for (Supplier<Optional<Sandbox>> way : ways) {
      Sandbox sandbox = way.get().orElse(null);
      try {
        if (sandbox != null) {
          T result = action.apply(sandbox);
          if (task.isTerminal()
              && (!knownRun || sandbox.folder().path().contains("/runs/latest"))) {
            terminal.remark(
                (knownRun
                        ? "the agent does not say where " + task.id() + " ran"
                        : task.id() + " has no container id")
                    + ", so this is the latest run of its executor");
          }
          return result;
        }
      } catch (Missing missing) {
        tried.put(requireNonNull(sandbox), missing);
      }
    }
    throw explain(agent, task, tried);
  }

  /**
   * Guesses the sizes of a finished task's stdout and stderr from its executor's latest run, which
   * can be asked beside the agent's state. A guess that fails or is late is 0.
   */
  public ToLongFunction<String> guessSizes(Task task, List<String> streams) {
    RemotePath folder = latest(cluster.agent(task.agentId()), task).folder();
    Map<String, Background<Long>> sizes = new HashMap<>();
    streams.forEach(name -> sizes.put(name, Background.start(folder.resolve(name)::size)));
    return name ->
        requireNonNull(sizes.get(name)).resultBy(System.nanoTime() + GUESS_NANOS).orElse(0L);
  }

  /** The run's own folder, as the agent names it on its disk, if the agent says. */
  public Optional<Sandbox> own(Agent agent, Task task) {
    AgentState state = agent.stateSince(created);
    if (state.find(task) == null && state.workDir().isEmpty() && forFollowing) {
      state = agent.stateSince(System.nanoTime());
    }
    AgentState.Run run = state.find(task);
    // While following, the state may be older than the run, and so says nothing of its end.
    boolean over = task.isTerminal() && !forFollowing;
    if (run != null) {
      return Optional.of(
          within(
              agent,
              task,
              run.directory(),
              over && run.ended(),
              "the run's own directory, from the agent's state"));
    } else if (state.workDir().isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        within(
            agent,
            task,
            state.workDir()
                + "/slaves/"
                + task.agentId()
                + runs(task)
                + (task.container().isEmpty() ? "latest" : task.container()),
            over && !task.container().isEmpty(),
            "the agent's work_dir, since its state does not list the run"));
  }

  private Sandbox latest(Agent agent, Task task) {
    return within(agent, task, runs(task) + "latest", false, "the virtual path");
  }

  private static String runs(Task task) {
    return "/frameworks/" + task.frameworkId() + "/executors/" + task.executorId() + "/runs/";
  }

  private Sandbox within(
      Agent agent, Task task, String executorFolder, boolean settled, String how) {
    String dir = task.folder();
    if (("/" + dir + "/").contains("/../")) {
      throw new Failure(
          Exit.NO_FILE,
          task.id() + " claims the folder '" + dir + "', which is not within its sandbox");
    }
    RemotePath folder =
        new Sandbox(new RemotePath(agent.server, executorFolder), settled).resolve(dir);
    terminal.debug("looking for " + task.id() + " by " + how + ": " + folder.path());
    return new Sandbox(folder, settled);
  }

  private static Missing explain(Agent agent, Task task, Map<Sandbox, Missing> tried) {
    for (Map.Entry<Sandbox, Missing> attempt : tried.entrySet()) {
      try {
        attempt.getKey().folder().list(_ -> false);
        return new Missing(
            attempt.getValue().getMessage()
                + " in the sandbox of "
                + task.id()
                + ". 'mtool ls "
                + Text.shellWord(task.id())
                + "' lists it.");
      } catch (Missing _) {
        // Then it is the folder that is missing.
      }
    }
    String why =
        !task.isTerminal()
            ? "it is "
                + task.shortState()
                + ", and none is made yet. Wait for it with 'mtool logs -f'."
            : (task.container().isEmpty()
                    ? "it was never made, or has been collected."
                    : "it has been collected, or is not served since the agent restarted.")
                + " 'mtool why "
                + Text.shellWord(task.id())
                + "' tells what is still known.";
    return new Missing(task.id() + " has no sandbox on " + agent.server.name() + ": " + why);
  }
}
