package mtool.cli.logs;

import mtool.cli.term.Channel;

/**
 * Where lines come from, and where they go.
 *
 * @param task empty for a daemon's log
 * @param prefix what stands before each line when there are several tasks
 * @param ours whether the task runs under our executor
 */
public record Source(
    String task, String name, String file, String prefix, Channel channel, boolean ours) {}
