package mtool.cli.logs;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mtool.cli.failure.Listener;
import mtool.cli.files.Sandboxes;
import mtool.cli.time.Clock;

/** What all the readers of one command share. */
public final class LogJob {
  private final Sandboxes sandboxes;
  private final LogOptions options;
  private final LineSink sink;
  private final Clock clock;
  private final Listener listener;
  private final Set<String> remarked = ConcurrentHashMap.newKeySet();
  final Polls polls = new Polls();

  public LogJob(
      Sandboxes sandboxes, LogOptions options, LineSink sink, Clock clock, Listener listener) {
    this.sandboxes = sandboxes;
    this.options = options;
    this.sink = sink;
    this.clock = clock;
    this.listener = listener;
  }

  public LineSink sink() {
    return sink;
  }

  Sandboxes sandboxes() {
    return sandboxes;
  }

  LogOptions options() {
    return options;
  }

  Clock clock() {
    return clock;
  }

  Listener listener() {
    return listener;
  }

  /** For what would be the same for each of many tasks. */
  void remarkOnce(String text) {
    if (remarked.add(text)) {
      listener.remark(text);
    }
  }
}
