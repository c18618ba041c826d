package mtool.cli.logs;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Master;
import mtool.cli.failure.Failure;
import mtool.cli.failure.Hint;
import mtool.cli.failure.Next;
import mtool.cli.find.Matches;
import mtool.cli.model.State;
import mtool.cli.model.Task;
import mtool.cli.time.Background;
import mtool.cli.time.Deadline;

/**
 * Follows tasks to their ends. It asks the master about them, and about any that take their place.
 */
public final class TaskWatcher {
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration REPLACEMENT = Duration.ofSeconds(5);
  private static final Duration MISSING = Duration.ofSeconds(5);
  private static final int NEWEST = 100;
  private static final int ASKED_PER_TICK = 10;

  private final Cluster cluster;
  private final LogJob job;
  private final List<Matches> open;
  private final Deque<Follower> followers = new ArrayDeque<>();
  private final Map<Follower, Deadline> missingUntil = new HashMap<>();
  private final Set<String> known = new HashSet<>();
  private final Semaphore news = new Semaphore(0);
  private long newestStart;
  private boolean masterLost;

  /** With {@code replacements}, a task that comes to fit a name or a glob is followed too. */
  public TaskWatcher(Cluster cluster, LogJob job, List<Matches> matches, boolean replacements) {
    this.cluster = cluster;
    this.job = job;
    this.open = matches.stream().filter(each -> replacements && !each.isById()).toList();
    matches.forEach(each -> each.finished().forEach(task -> known.add(task.runKey())));
  }

  public void follow(List<Task> tasks) {
    Map<Task, List<LogStream>> merged =
        job.options().needsTimes() ? mergeBacklogs(tasks) : Map.of();
    for (Task task : tasks) {
      add(new Follower(job, task, false, merged.get(task)));
    }
    Deadline idleUntil = job.clock().after(REPLACEMENT);
    for (Deadline tickAt = job.clock().after(TICK); ; await(tickAt)) {
      if (!followers.isEmpty()) {
        idleUntil = job.clock().after(REPLACEMENT);
        followers.removeIf(this::reportIfDone);
      }
      Instant until = job.options().until();
      boolean past = until != null && job.clock().now().isAfter(until);
      if (past) {
        followers.forEach(Follower::end);
      }
      if (followers.isEmpty()
          && (past || open.isEmpty() || (idleUntil.hasPassed() && !refresh(true)))) {
        return;
      }
      if (tickAt.hasPassed()) {
        refresh(false);
        tickAt = job.clock().after(TICK);
      }
    }
  }

  /** A task that cannot be opened soon is left to its follower, and prints out of turn. */
  private Map<Task, List<LogStream>> mergeBacklogs(List<Task> tasks) {
    Deadline end = job.clock().after(MISSING);
    Map<Task, Background<List<LogStream>>> opening = new LinkedHashMap<>();
    tasks.stream()
        .filter(task -> !task.statuses().isEmpty())
        .forEach(
            task ->
                opening.put(
                    task,
                    Background.start(() -> LogOpener.open(job, task, job.options().lines()))));
    Map<Task, List<LogStream>> opened = new LinkedHashMap<>();
    opening.forEach(
        (task, streams) -> streams.resultBy(end).ifPresent(ready -> opened.put(task, ready)));
    TimeMerge.print(job, opened.values().stream().flatMap(List::stream).toList());
    return opened;
  }

  private void await(Deadline deadline) {
    var _ = deadline.await(nanos -> news.tryAcquire(nanos, TimeUnit.NANOSECONDS));
  }

  private void add(Follower follower) {
    if (follower.task().is(State.STAGING)) {
      job.listener().remark(follower.task().id() + " is STAGING; waiting for it to start");
    }
    known.add(follower.task().runKey());
    followers.add(follower);
    follower.whenDone(news::release);
  }

  private boolean reportIfDone(Follower follower) {
    if (!follower.isDone()) {
      return false;
    }
    Task task = follower.task();
    missingUntil.remove(follower);
    if (task.isTerminal()) {
      job.listener()
          .remark(
              task.id()
                  + " ended "
                  + task.shortState()
                  + task.last().exit().map(exit -> ": " + exit.message()).orElse(""),
              task.isFailure() ? new Hint[] {Next.ASK_WHY.about(task.id())} : new Hint[0]);
    }
    return true;
  }

  /** Returns whether there may be anything to follow. */
  private boolean refresh(boolean wholeList) {
    try {
      Set<Follower> heardOf = open.isEmpty() ? new HashSet<>() : discover(wholeList);
      // The rest take turns, so that 200 tasks cost the master no more than 10 do.
      for (int turns = followers.size(), asked = 0; turns > 0 && asked < ASKED_PER_TICK; turns--) {
        Follower follower = followers.removeFirst();
        followers.add(follower);
        if (!follower.isEnding() && !heardOf.contains(follower)) {
          asked++;
          askAbout(follower);
        }
      }
      if (masterLost) {
        job.listener().remark("the master is back");
      }
      masterLost = false;
      return !followers.isEmpty();
    } catch (Failure failure) {
      if (failure instanceof Failure.Refused) {
        throw failure;
      } else if (!masterLost) {
        job.listener().remark(failure.getMessage() + "; following goes on meanwhile");
      }
      masterLost = true;
      return true;
    }
  }

  /** New tasks head the master's list once they have started, so its first page is enough. */
  private Set<Follower> discover(boolean wholeList) {
    Set<String> followed =
        followers.stream().map(follower -> follower.task().id()).collect(Collectors.toSet());
    LongSummaryStatistics starts = new LongSummaryStatistics();
    List<Task> tasks =
        cluster.master.tasks(
            wholeList ? Master.Query.all("") : new Master.Query("", "", NEWEST),
            task -> {
              starts.accept(task.started().orElse(Instant.EPOCH).toEpochMilli());
              return followed.contains(task.id())
                  || (!known.contains(task.runKey())
                      && open.stream().anyMatch(matches -> matches.admits(task)));
            });
    if (!wholeList && starts.getCount() == NEWEST && starts.getMin() > newestStart) {
      return discover(true);
    }
    newestStart = Math.max(newestStart, starts.getMax());
    Set<Follower> heardOf = new HashSet<>();
    followers.stream()
        .filter(follower -> !follower.isEnding() && update(follower, tasks))
        .forEach(heardOf::add);
    for (Task task : tasks.reversed()) {
      if (!known.contains(task.runKey())
          && open.stream().anyMatch(matches -> matches.admits(task))) {
        job.sink().expectSeveralTasks();
        job.listener().remark("following " + task.id() + " too");
        add(Follower.of(job, task));
      }
    }
    return heardOf;
  }

  private void askAbout(Follower follower) {
    Task task = follower.task();
    if (update(
            follower,
            cluster.master.tasks(Master.Query.byId(task.id(), task.frameworkId()), _ -> true))
        || !missingUntil.computeIfAbsent(follower, _ -> job.clock().after(MISSING)).hasPassed()) {
      return;
    }
    // A new leader knows only what agents have told it, so the agent has the last word.
    missingUntil.remove(follower);
    try {
      if (!update(follower, cluster.agentOf(task).tasks(other -> other.id().equals(task.id())))
          && !task.statuses().isEmpty()) {
        job.listener()
            .remark(task.id() + " has ended: neither the master nor its agent knows it any more");
        follower.end();
      }
    } catch (Failure failure) {
      job.listener().debug(failure.getMessage());
    }
  }

  /** Gives a follower the news of its own run, if that is among the tasks. */
  private boolean update(Follower follower, List<Task> tasks) {
    Task old = follower.task();
    for (Task task : tasks) {
      boolean hasJustStarted =
          old.statuses().isEmpty()
              && task.id().equals(old.id())
              && task.frameworkId().equals(old.frameworkId())
              && !known.contains(task.runKey());
      if (hasJustStarted || task.runKey().equals(old.runKey())) {
        if (hasJustStarted) {
          known.remove(old.runKey());
          known.add(task.runKey());
        }
        missingUntil.remove(follower);
        follower.update(task);
        return true;
      }
    }
    return false;
  }
}
