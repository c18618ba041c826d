package mtool.cli.command;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import mtool.cli.failure.Failure;
import mtool.cli.term.Terminal;
import org.jspecify.annotations.Nullable;

/**
 * What a command is given of the world.
 *
 * @param home the folder of the installation, or null when run from the bare jar
 */
public record Context(Terminal terminal, Map<String, String> env, @Nullable Path home) {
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
        "this command needs the executor, which comes with mtool's Linux archive and .deb but not"
            + " with the bare jar");
  }

  Context with(String variable, String value) {
    Map<String, String> more = new HashMap<>(env);
    more.put(variable, value);
    return new Context(terminal, more, home);
  }
}
