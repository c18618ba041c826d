package mtool.cli.files;

import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mtool.cli.archive.Archive;
import mtool.cli.archive.RecordReader;
import mtool.cli.archive.RunRecord;
import mtool.cli.failure.Failure;
import mtool.cli.failure.Next;
import mtool.cli.model.Task;
import mtool.cli.text.JsonValues;
import mtool.cli.text.Text;

/** A run's files from its agent or, where they cannot be had there, from its record. */
public final class SandboxesOrRecords implements Sandboxes {
  private final Sandboxes live;
  private final Optional<Archive> archive;
  private final Function<Task, Optional<RunRecord>> onlyRecorded;
  private final boolean forFollowing;

  /** {@code onlyRecorded} gives the record of a run that the cluster does not know. */
  public SandboxesOrRecords(
      Sandboxes live,
      Optional<Archive> archive,
      Function<Task, Optional<RunRecord>> onlyRecorded,
      boolean forFollowing) {
    this.live = live;
    this.archive = archive;
    this.onlyRecorded = onlyRecorded;
    this.forFollowing = forFollowing;
  }

  @Override
  public Sandbox locate(Task task) {
    Optional<RunRecord> recorded = onlyRecorded.apply(task);
    if (recorded.isPresent()) {
      return open(recorded.get(), List.of());
    }
    try {
      return live.locate(task);
    } catch (Failure.Missing | Failure.Unreachable failure) {
      if (archive.isEmpty()
          && failure instanceof Failure.Missing
          && task.isTerminal()
          && task.container().isPresent()) {
        throw new Failure.Missing(
            failure.getMessage(), Next.ASK_WHY.about(task.id()), Next.COLLECT.hint());
      }
      // A log that is followed must not go on from an older copy of itself.
      RunRecord record =
          archive
              .filter(_ -> task.isTerminal() || !forFollowing)
              .flatMap(records -> records.find(task))
              .orElseThrow(() -> failure);
      return open(
          record,
          List.of(
              task.id()
                  + " is read from the archive, since "
                  + (failure instanceof Failure.Missing
                      ? "its sandbox is gone"
                      : "its agent cannot be reached")));
    }
  }

  @Override
  public boolean isUp(Task task) {
    return onlyRecorded.apply(task).isPresent() || live.isUp(task);
  }

  @Override
  public boolean mayStillWrite(Task task) {
    return onlyRecorded.apply(task).isEmpty() && live.mayStillWrite(task);
  }

  /** What whoever reads a record must be told. */
  public static List<String> caveats(RunRecord record, RecordReader.Listing listing) {
    return Stream.concat(
            Stream.of(record)
                .filter(each -> each.stage() == RunRecord.Stage.PARTIAL)
                .map(
                    each ->
                        "the record of "
                            + each.task().id()
                            + " is partial: it was saved at "
                            + JsonValues.time(each.saved())
                            + ", while the task ran"),
            listing.leftOut().entrySet().stream()
                .map(
                    file ->
                        "the record of "
                            + record.task().id()
                            + " keeps only the end of "
                            + file.getKey()
                            + "; its first "
                            + Text.size((double) file.getValue())
                            + " were left out"))
        .toList();
  }

  private Sandbox open(RunRecord best, List<String> why) {
    RunRecord record = archive.orElseThrow().withFiles(best);
    if (record.noFiles().isPresent()) {
      throw new Failure.NotAFile(
          "the record of " + record.task().id() + " holds no files: " + record.noFiles().get(),
          Next.ASK_WHY.about(record.task().id()));
    }
    RecordReader reader = archive.orElseThrow().open(record);
    RecordReader.Listing listing = reader.listing();
    RunFile folder =
        new RunFile(
            new RecordedFiles(
                "the record",
                reader,
                listing.entries().stream()
                    .collect(
                        Collectors.toMap(
                            entry -> "/" + entry.name(),
                            entry -> entry,
                            (one, _) -> one,
                            TreeMap::new))),
            "");
    return new Sandbox(
        best.task(),
        folder,
        Sandbox.Origin.RECORD,
        true,
        folder.list(),
        Stream.concat(why.stream(), caveats(record, listing).stream()).toList());
  }
}
