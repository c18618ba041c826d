package mtool.cli.why;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import mtool.cli.model.Task;
import org.jspecify.annotations.Nullable;

/** Where the evidence about tasks comes from. */
public interface EvidenceSource {
  /** Gives each task's evidence to the sink, in any order and from any thread. */
  void gather(Collection<Task> tasks, Consumer<Evidence> sink);

  /** The hostname of a task's agent, if that can be had. */
  Optional<String> hostname(Task task);

  default Evidence gather(Task task) {
    AtomicReference<@Nullable Evidence> found = new AtomicReference<>();
    gather(List.of(task), found::set);
    return requireNonNull(found.get());
  }
}
