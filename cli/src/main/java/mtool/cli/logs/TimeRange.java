package mtool.cli.logs;

import java.util.function.Consumer;
import mtool.cli.model.Task;
import mtool.common.TimeIndex;

/** The stretch of a log that lies within the times asked for, and when its lines were written. */
record TimeRange(Position start, Position end, LineTimes times) {
  static TimeRange of(LogJob job, LogFiles log, Source source, Consumer<String> remark) {
    LogOptions options = job.options();
    if (!options.needsTimes()) {
      return new TimeRange(log.start(), log.end(), LineTimes.UNKNOWN);
    }
    String lack =
        options.file() != null
            ? "only stdout and stderr have a time index"
            : "it has no time index, which only mtool-executor keeps";
    try {
      IndexedTimes index =
          IndexedTimes.of(
              log, source.task().filter(Task::isTerminal).isEmpty(), job.clock(), remark);
      if (index != null) {
        return new TimeRange(
            options.since() == null ? log.start() : index.since(options.since()),
            options.until() == null || options.follow() ? log.end() : index.until(options.until()),
            index);
      }
    } catch (TimeIndex.UnusableException e) {
      lack = "the time index of " + log.name() + " " + e.getMessage();
    }
    return withoutTimes(
        job, log, lack, source.besideStdout() && lack.startsWith("it has no") ? _ -> {} : remark);
  }

  /** What was there already gets no time, since any would be invented. */
  private static TimeRange withoutTimes(
      LogJob job, LogFiles log, String lack, Consumer<String> remark) {
    LogOptions options = job.options();
    boolean onArrival = options.follow() && options.timestamps();
    remark.accept(
        lack
            + ", so "
            + (options.since() != null || options.until() != null
                ? "its lines cannot be cut by time"
                : "when its lines were written is not known")
            + (onArrival ? "; new lines are stamped as they arrive here" : ""));
    long known = log.size(0);
    return new TimeRange(
        log.start(),
        log.end(),
        (generation, offset) ->
            onArrival && (generation > 0 || (generation == 0 && offset >= known))
                ? job.clock().now().toEpochMilli()
                : 0);
  }
}
