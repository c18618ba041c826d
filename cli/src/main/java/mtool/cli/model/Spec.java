package mtool.cli.model;

import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What a task was given to run with.
 *
 * @param memoryLimit in MB, where it differs from the request; infinite for no limit
 * @param underDocker whether the Docker containerizer runs it
 */
public record Spec(
    Resources resources,
    OptionalDouble memoryLimit,
    Optional<String> role,
    Optional<String> user,
    Optional<String> image,
    boolean underDocker) {
  public static final Spec UNKNOWN = of(Resources.NONE);

  public static Spec of(Resources resources) {
    return new Spec(
        resources,
        OptionalDouble.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        false);
  }
}
