package mtool.cli.logs;

import mtool.cli.failure.Listener;
import mtool.cli.files.Sandboxes;
import mtool.cli.time.Clock;

/** What all the readers of one command share. */
public record LogJob(
    Sandboxes sandboxes, LogOptions options, LineSink sink, Clock clock, Listener listener) {}
