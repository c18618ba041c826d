package mtool.cli.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import mtool.cli.files.RunFile;
import mtool.cli.model.Task;

/** Cuts a log into lines, stamps them, and passes on those that are wanted. */
final class LineSplitter implements ByteSink {
  /** A longer line is split, so that memory stays bounded. */
  static final int LONGEST = 1 << 20;

  final Source source;
  private final LogOptions options;
  private final LineFilter filter;
  private final LineTimes times;
  private final LineSink sink;
  private final MesosLines mesos;
  private ByteArrayOutputStream partial = new ByteArrayOutputStream();
  private List<Line> batch = new ArrayList<>();
  private Consumer<List<Line>> consumer;
  private long millis;
  private boolean cutShort;

  LineSplitter(LogJob job, Source source, LineTimes times) {
    this.options = job.options();
    this.mesos = new MesosLines(source.task().filter(Task::isUnderOurExecutor).isPresent());
    this.source = source;
    this.filter = options.filter();
    this.times = times;
    this.sink = job.sink();
    this.consumer = sink::lines;
  }

  void sendTo(Consumer<List<Line>> next) {
    consumer = next;
  }

  @Override
  public void accept(int generation, long offset, byte[] bytes, int from, int to) {
    if (sink.isBare() && filter.passesAll()) {
      sink.bytes(source, bytes, from, to);
      return;
    }
    for (int start = from, end = from; start < to; start = end) {
      if (partial.size() == 0) {
        millis = times.at(generation, offset + start - from);
      }
      int limit = Math.min(to, start + LONGEST - partial.size());
      do {
        end++;
      } while (end < limit && bytes[end - 1] != '\n');
      partial.write(bytes, start, end - start);
      if (bytes[end - 1] == '\n' || partial.size() == LONGEST) {
        finishLine();
      }
    }
    passOn();
  }

  @Override
  public void lostTrack(int liveGeneration) {
    times.lostTrack(liveGeneration);
  }

  /** A poll found nothing new. */
  void idle() {
    // A prompt or a progress bar should show, though its line is not finished.
    if (sink.isBare() && filter.grep() == null) {
      end();
    }
  }

  /** No more bytes will come. */
  void end() {
    finishLine();
    passOn();
  }

  private void finishLine() {
    byte[] line = partial.toByteArray();
    partial.reset();
    if (line.length > RunFile.CHUNK) {
      partial = new ByteArrayOutputStream();
    }
    if (filter.withoutMesos()) {
      line = Arrays.copyOf(line, mesos.ownLength(new String(line, ISO_8859_1)));
      if (line.length > 0 && cutShort) {
        // The newline went with Mesos's words, and the next line must not be glued on.
        batch.add(new Line(source, new byte[] {'\n'}, millis));
      }
      cutShort = line.length == 0 ? cutShort : mesos.cutInMidLine() && sink.isBare();
    }
    // What was there already has been cut by place, but what follows must be cut by time.
    boolean inRange = millis == 0 || !times.canCut() || options.covers(millis);
    if (line.length > 0 && inRange && filter.greps(line)) {
      batch.add(new Line(source, line, millis));
    }
  }

  private void passOn() {
    if (!batch.isEmpty()) {
      consumer.accept(batch);
      batch = new ArrayList<>();
    }
  }
}
