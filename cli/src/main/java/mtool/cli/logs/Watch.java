package mtool.cli.logs;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import mtool.cli.cluster.Cluster;
import mtool.cli.cluster.Master;
import mtool.cli.cluster.Task;
import mtool.cli.failure.Background;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.find.Matches;
import mtool.cli.term.Text;
import mtool.common.ExitStatus;

/**
 * Follows tasks to their ends. It asks the master about them, and about any that take their place.
 */
public final class Watch {
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final long REPLACEMENT = TimeUnit.SECONDS.toNanos(5);
  private static final long MISSING = TimeUnit.SECONDS.toNanos(5);
  private static final int NEWEST = 100;
  private static final int ASKED_PER_TICK = 10;

  private final Cluster cluster;
  private final LogOpener opener;
  private final List<Matches> open;
  private final Deque<Follower> followers = new ArrayDeque<>();
  private final Map<Follower, Long> missingSince = new HashMap<>();
  private final Set<String> known = new HashSet<>();
  private final Semaphore news = new Semaphore(0);
  private double newestStart;
  private boolean masterLost;

  /** With {@code replacements}, a task that comes to fit a name or a glob is followed too. */
  public Watch(Cluster cluster, LogOpener opener, List<Matches> matches, boolean replacements) {
    this.cluster = cluster;
    this.opener = opener;
    this.open = matches.stream().filter(each -> replacements && !each.isById()).toList();
    matches.forEach(each -> each.finished().forEach(task -> known.add(task.runKey())));
  }

  public void follow(List<Task> tasks) {
    Map<Task, List<LogStream>> merged =
        opener.options.needsTimes() ? mergeBacklogs(tasks) : Map.of();
    for (Task task : tasks) {
      add(new Follower(opener, task, false, merged.get(task)));
    }
    long idleSince = System.nanoTime();
    for (long tickAt = idleSince + TICK.toNanos(); ; await(tickAt)) {
      if (!followers.isEmpty()) {
        idleSince = System.nanoTime();
        followers.removeIf(this::reportIfDone);
      }
      Instant until = opener.options.until();
      boolean past = until != null && Instant.now().isAfter(until);
      if (past) {
        followers.forEach(Follower::end);
      }
      if (followers.isEmpty()
          && (past
              || open.isEmpty()
              || (System.nanoTime() - idleSince > REPLACEMENT && !refresh(true)))) {
        return;
      }
      if (System.nanoTime() - tickAt >= 0) {
        refresh(false);
        tickAt = System.nanoTime() + TICK.toNanos();
      }
    }
  }

  /** A task that cannot be opened soon is left to its follower, and prints out of turn. */
  private Map<Task, List<LogStream>> mergeBacklogs(List<Task> tasks) {
    long end = System.nanoTime() + MISSING;
    Map<Task, Background<List<LogStream>>> opening = new LinkedHashMap<>();
    tasks.stream()
        .filter(task -> !task.statuses().isEmpty())
        .forEach(task -> opening.put(task, Background.start(() -> opener.open(task))));
    Map<Task, List<LogStream>> opened = new LinkedHashMap<>();
    opening.forEach(
        (task, streams) -> streams.resultBy(end).ifPresent(ready -> opened.put(task, ready)));
    Merge.print(opener, opened.values().stream().flatMap(List::stream).toList());
    return opened;
  }

  private void await(long nanoTime) {
    try {
      var _ = news.tryAcquire(nanoTime - System.nanoTime(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      throw new CancellationException();
    }
  }

  private void add(Follower follower) {
    if (follower.task().state().equals("TASK_STAGING")) {
      opener.terminal.remark(follower.task().id() + " is STAGING; waiting for it to start");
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
    missingSince.remove(follower);
    if (task.isTerminal()) {
      ExitStatus exit = task.last().exit();
      opener.terminal.remark(
          task.id()
              + " ended "
              + task.shortState()
              + (exit == null ? "" : ": " + exit.message())
              + (task.isFailure()
                  ? ". 'mtool why " + Text.shellWord(task.id()) + "' says more."
                  : ""));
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
        opener.terminal.remark("the master is back");
      }
      masterLost = false;
      return !followers.isEmpty();
    } catch (Failure failure) {
      if (failure.exit == Exit.REFUSED) {
        throw failure;
      } else if (!masterLost) {
        opener.terminal.remark(failure.getMessage() + " Following goes on meanwhile.");
      }
      masterLost = true;
      return true;
    }
  }

  /** New tasks head the master's list once they have started, so its first page is enough. */
  private Set<Follower> discover(boolean wholeList) {
    Set<String> followed =
        followers.stream().map(follower -> follower.task().id()).collect(Collectors.toSet());
    DoubleSummaryStatistics starts = new DoubleSummaryStatistics();
    List<Task> tasks =
        cluster.master.tasks(
            wholeList ? Master.Query.all("") : new Master.Query("", "", NEWEST),
            task -> {
              starts.accept(task.started());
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
        opener.printer.usePrefixes();
        opener.terminal.remark("following " + task.id() + " too");
        add(Follower.of(opener, task));
      }
    }
    return heardOf;
  }

  private void askAbout(Follower follower) {
    Task task = follower.task();
    if (update(
            follower,
            cluster.master.tasks(Master.Query.byId(task.id(), task.frameworkId()), _ -> true))
        || System.nanoTime() - missingSince.computeIfAbsent(follower, _ -> System.nanoTime())
            < MISSING) {
      return;
    }
    // A new leader knows only what agents have told it, so the agent has the last word.
    missingSince.remove(follower);
    try {
      if (!update(
              follower, cluster.agent(task.agentId()).tasks(other -> other.id().equals(task.id())))
          && !task.statuses().isEmpty()) {
        opener.terminal.remark(
            task.id() + " has ended: neither the master nor its agent knows it any more");
        follower.end();
      }
    } catch (Failure failure) {
      opener.terminal.debug(failure.getMessage());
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
        missingSince.remove(follower);
        follower.update(task);
        return true;
      }
    }
    return false;
  }
}
