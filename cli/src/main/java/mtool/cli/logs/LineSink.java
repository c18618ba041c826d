package mtool.cli.logs;

import java.util.List;

/** Takes what is read of logs. It may be called from several threads. */
public interface LineSink {
  /** Whether nothing is added to the bytes, so that they need not come in whole lines. */
  boolean isBare();

  void bytes(Source source, byte[] bytes, int from, int to);

  void lines(List<Line> lines);

  /** From now on, lines come from more than one task. */
  void expectSeveralTasks();

  /** Whether its reader has stopped reading. */
  boolean isBlocked();
}
