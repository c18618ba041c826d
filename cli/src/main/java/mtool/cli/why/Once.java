package mtool.cli.why;

import java.util.concurrent.Callable;
import mtool.cli.time.Background;
import org.jspecify.annotations.Nullable;

/** Work that starts when it is first wanted, and whose result all who want it share. */
final class Once<T> {
  private final Callable<T> work;
  private @Nullable Background<T> started;

  Once(Callable<T> work) {
    this.work = work;
  }

  synchronized Background<T> start() {
    if (started == null) {
      started = Background.start(work);
    }
    return started;
  }
}
