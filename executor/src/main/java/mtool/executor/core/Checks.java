package mtool.executor.core;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import mtool.common.ExitStatus;
import org.apache.mesos.v1.Protos.CheckInfo;
import org.apache.mesos.v1.Protos.CheckStatusInfo;
import org.apache.mesos.v1.Protos.HealthCheck;
import org.apache.mesos.v1.Protos.TaskInfo;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.jspecify.annotations.Nullable;

/** A task's health check and plain check, with Mesos's rules for what is reported. */
final class Checks {
  /** What a result calls for. */
  enum Verdict {
    NOTHING,
    REPORT,
    REPORT_AND_KILL
  }

  private final Map<CheckKind, CheckTimer> timers = new EnumMap<>(CheckKind.class);
  private final HealthCheck health;
  private final @Nullable CheckStatusInfo blank;
  private @Nullable CheckStatusInfo status;
  private @Nullable Boolean healthy;
  private @Nullable String problem;
  private String lastFailure = "";
  private long graceEnds;
  private long failures;

  Checks(int key, TaskInfo task) {
    health = task.getHealthCheck();
    CheckInfo plain = task.getCheck();
    String which = "health check";
    try {
      if (task.hasHealthCheck()) {
        timers.put(
            CheckKind.HEALTH,
            new CheckTimer(
                key,
                CheckKind.HEALTH,
                Probe.of(health),
                health.getDelaySeconds(),
                health.getIntervalSeconds(),
                health.getTimeoutSeconds()));
      }
      which = "check";
      if (task.hasCheck()) {
        timers.put(
            CheckKind.PLAIN,
            new CheckTimer(
                key,
                CheckKind.PLAIN,
                Probe.of(plain),
                plain.getDelaySeconds(),
                plain.getIntervalSeconds(),
                plain.getTimeoutSeconds()));
      }
    } catch (IllegalArgumentException e) {
      problem = "the task's " + which + " cannot be run: " + e.getMessage();
    }
    blank = timers.containsKey(CheckKind.PLAIN) ? blank(plain.getType()) : null;
    status = blank;
  }

  /** Why the task cannot be launched with these checks, if it cannot. */
  @Nullable String problem() {
    return problem;
  }

  String lastFailure() {
    return lastFailure;
  }

  void start(long now) {
    graceEnds = now + Moment.nanosOf(health.getGracePeriodSeconds());
    for (CheckTimer timer : timers.values()) {
      timer.start(now);
    }
  }

  void stop(List<Effect> effects) {
    for (CheckTimer timer : timers.values()) {
      timer.stop(effects);
    }
  }

  long deadline() {
    long deadline = Moment.NEVER;
    for (CheckTimer timer : timers.values()) {
      deadline = Math.min(deadline, timer.deadline());
    }
    return deadline;
  }

  /** Starts a run that is due. Returns a result for one that has timed out. */
  @Nullable CheckResult advance(CheckKind kind, long now, List<Effect> effects) {
    CheckTimer timer = timers.get(kind);
    return timer == null ? null : timer.advance(now, effects);
  }

  Verdict judge(CheckKind kind, CheckResult result, long now) {
    CheckTimer timer = timers.get(kind);
    if (timer == null || !timer.finish(now)) {
      return Verdict.NOTHING;
    }
    return kind == CheckKind.HEALTH ? judgeHealth(result, now) : judgePlain(result);
  }

  /** Every status of a task with a check names its type. Only a check's own carries results. */
  void describe(TaskStatus.Builder update, boolean withResults) {
    CheckStatusInfo shown = withResults ? status : blank;
    if (shown != null) {
      update.setCheckStatus(shown);
    }
    if (withResults && healthy != null) {
      update.setHealthy(healthy);
    }
  }

  private Verdict judgeHealth(CheckResult result, long now) {
    if (result.passed()) {
      boolean news = !Boolean.TRUE.equals(healthy);
      healthy = true;
      failures = 0;
      graceEnds = 0;
      return news ? Verdict.REPORT : Verdict.NOTHING;
    }
    if (now < graceEnds) {
      return Verdict.NOTHING;
    }
    healthy = false;
    failures++;
    lastFailure =
        "health check failed "
            + (failures == 1 ? "once" : failures + " times")
            + ": "
            + result.describe();
    return failures >= Integer.toUnsignedLong(health.getConsecutiveFailures())
        ? Verdict.REPORT_AND_KILL
        : Verdict.REPORT;
  }

  private Verdict judgePlain(CheckResult result) {
    CheckStatusInfo.Builder next = requireNonNull(blank).toBuilder();
    switch (result) {
      case CheckResult.Command(ExitStatus.Code exit) ->
          next.getCommandBuilder().setExitCode(exit.code());
      case CheckResult.Http http -> next.getHttpBuilder().setStatusCode(http.status());
      case CheckResult.Tcp tcp -> next.getTcpBuilder().setSucceeded(tcp.connected());
      case CheckResult.Command _, CheckResult.None _ -> {}
    }
    CheckStatusInfo before = status;
    status = next.build();
    return status.equals(before) ? Verdict.NOTHING : Verdict.REPORT;
  }

  private static CheckStatusInfo blank(CheckInfo.Type type) {
    CheckStatusInfo.Builder status = CheckStatusInfo.newBuilder().setType(type);
    switch (type) {
      case HTTP -> status.setHttp(CheckStatusInfo.Http.getDefaultInstance());
      case TCP -> status.setTcp(CheckStatusInfo.Tcp.getDefaultInstance());
      default -> status.setCommand(CheckStatusInfo.Command.getDefaultInstance());
    }
    return status.build();
  }
}
