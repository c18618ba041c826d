package mtool.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import mtool.cli.cluster.Cluster;
import mtool.cli.config.Connections;
import mtool.cli.config.Setting;
import mtool.cli.failure.Failure;
import mtool.cli.failure.Listener;
import mtool.cli.term.Terminal;
import mtool.cli.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * What a command is given of the world.
 *
 * @param home the folder of the installation, or null when run from the bare jar
 * @param settings the connection flags that were typed
 */
public record Context(
    Terminal terminal,
    Map<String, String> env,
    @Nullable Path home,
    Clock clock,
    Listener listener,
    Map<Setting, String> settings) {
  public Context(Terminal terminal, Map<String, String> env, @Nullable Path home, Clock clock) {
    this(terminal, env, home, clock, new Remarks(terminal, false), Map.of());
  }

  /** The launcher of the executor that comes with the CLI. */
  Path executor() {
    Path launcher = home == null ? null : home.resolve("libexec/mtool-executor");
    try {
      if (launcher != null) {
        return launcher.toRealPath();
      }
    } catch (IOException _) {
      // Reported below.
    }
    throw Failure.usage(
        "this command needs the executor, which comes with mtool's Linux archive and .deb but not with the bare jar");
  }

  Context with(Listener other) {
    return new Context(terminal, env, home, clock, other, settings);
  }

  /** {@code remembered} is a master that only {@code --master} beats. */
  Cluster connect(@Nullable String remembered) {
    return new Cluster(
        new Connections(settings).resolve(env, remembered, listener::remark), clock, listener);
  }
}
