package mtool.cli.find;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import mtool.cli.archive.Archive;
import mtool.cli.archive.RunRecord;
import mtool.cli.failure.Failure;
import mtool.cli.model.Task;

/** Adds an archive's runs to a search, but none that the cluster has given already. */
final class ArchiveSearch {
  private final Sources sources;
  private final TaskFilter filter;
  private final Set<String> live = ConcurrentHashMap.newKeySet();

  /** Passes the cluster's tasks on to some collectors, and notes which runs those are. */
  record Noting<C extends ClosestFit>(List<C> collectors, Consumer<Task> note)
      implements Consumer<Task> {
    @Override
    public void accept(Task task) {
      note.accept(task);
      for (C collector : collectors) {
        collector.accept(task);
      }
    }
  }

  ArchiveSearch(Sources sources, TaskFilter filter) {
    this.sources = sources;
    this.filter = filter;
  }

  <C extends ClosestFit> Noting<C> noting(List<C> collectors) {
    return new Noting<>(
        collectors,
        task -> {
          if (sources.archive().isPresent()
              && collectors.stream()
                  .anyMatch(each -> each.pattern.fit(task) != TaskPattern.Fit.NONE)) {
            live.add(task.runKey());
          }
        });
  }

  /** An id and a name have pointers. Anything looser is looked for among the newest records. */
  void addTo(ClosestFit matches, Reach reach) {
    if (sources.archive().isEmpty()
        || (!reach.history() && matches.fit.compareTo(TaskPattern.Fit.GLOB) <= 0)) {
      return;
    }
    boolean liveHasSome = !matches.isEmpty();
    try {
      Archive archive = sources.archive().orElseThrow();
      if (!matches.pattern.isGlob()) {
        add(matches, archive.withId(matches.pattern.toString().strip()));
        addNamed(matches, reach);
      }
      if (matches.fit.compareTo(TaskPattern.Fit.NAME) > 0) {
        int most = Math.max(reach.most(), Reach.WITHOUT_A_PERIOD);
        add(matches, limited(archive.since(reach.since(), most), most));
      }
    } catch (Failure.Unreachable | Failure.Refused failure) {
      if (!liveHasSome) {
        throw failure;
      }
      sources.listener().remark("only the cluster answers: " + failure.getMessage());
    }
    if (!liveHasSome && !matches.isEmpty() && sources.cluster().isPresent()) {
      sources
          .listener()
          .remark(
              "the master does not know '" + matches.pattern + "', so this is from the archive");
    }
  }

  void addNamed(ClosestFit matches, Reach reach) {
    sources
        .archive()
        .filter(_ -> matches.fit != TaskPattern.Fit.ID)
        .ifPresent(
            archive ->
                add(
                    matches,
                    limited(
                        archive.named(matches.pattern.asName(), reach.since(), reach.most()),
                        Math.max(reach.most(), Reach.WITHOUT_A_PERIOD))));
  }

  private List<RunRecord> limited(List<RunRecord> records, int most) {
    if (records.size() >= most) {
      sources
          .listener()
          .remark(
              "only the newest "
                  + most
                  + " records were read; give --since, an exact name or an id to reach older ones");
    }
    return records;
  }

  private void add(ClosestFit matches, List<RunRecord> records) {
    for (RunRecord record : records) {
      filter.learn(record);
      if (record.frameworkName().filter(matches.pattern.toString()::equals).isPresent()) {
        matches.pattern.standFor(record.task().frameworkId());
      }
      if (!live.contains(record.task().runKey()) && matches.recorded.add(record.task().runKey())) {
        sources.foundOnlyIn(record);
        if (!record.task().isTerminal()) {
          matches.savedWhileRunning.put(record.task().runKey(), record.saved());
        }
        matches.accept(record.task());
      }
    }
  }
}
