package mtool.cli.cluster;

import java.util.List;
import java.util.function.Predicate;
import mtool.cli.failure.Failure;
import mtool.cli.net.Json;
import mtool.cli.net.Request;
import mtool.cli.net.Server;
import org.jspecify.annotations.Nullable;

/** An agent's read-only endpoints. */
public final class Agent {
  public final AgentEntry entry;
  public final Server server;

  private @Nullable AgentState state;
  private @Nullable Failure failure;
  private long stateAskedAt;
  private long failedAt;

  Agent(AgentEntry entry, Server server) {
    this.entry = entry;
    this.server = server;
  }

  /**
   * The state without its tasks, asked for no earlier than a reading of {@link System#nanoTime}.
   * Those who wait together share one request, and its failure too.
   */
  public AgentState stateSince(long nanoTime) {
    long called = System.nanoTime();
    synchronized (this) {
      if (failure != null && failedAt - called > 0) {
        throw failure;
      }
      if (state == null || stateAskedAt - nanoTime < 0) {
        long asked = System.nanoTime();
        try {
          state = stateWithTasks(_ -> false);
        } catch (Failure e) {
          failure = e;
          failedAt = System.nanoTime();
          throw e;
        }
        stateAskedAt = asked;
      }
      return state;
    }
  }

  /** The tasks that the agent remembers, which can include some that the master has forgotten. */
  public List<Task> tasks(Predicate<Task> wanted) {
    return stateWithTasks(wanted).runs().stream().flatMap(run -> run.tasks().stream()).toList();
  }

  private AgentState stateWithTasks(Predicate<Task> wanted) {
    return server.sendEitherSpelling(
        Request.get("/state"), reply -> AgentState.read(Json.of(reply), wanted));
  }
}
