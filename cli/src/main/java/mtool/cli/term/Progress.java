package mtool.cli.term;

import java.util.concurrent.TimeUnit;

/** A progress bar on stderr, if that is a terminal. */
public final class Progress implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final long REDRAW = TimeUnit.MILLISECONDS.toNanos(100);

  private final Terminal terminal;
  private final long total;
  private final long started = System.nanoTime();
  private long done;
  private long drawnAt = started - REDRAW;
  private boolean showing;

  public Progress(Terminal terminal, long totalBytes) {
    this.terminal = terminal;
    this.total = Math.max(1, totalBytes);
  }

  public synchronized void add(long bytes) {
    done += bytes;
    long now = System.nanoTime();
    if (terminal.isTerminal(Channel.ERR) && now - drawnAt >= REDRAW) {
      drawnAt = now;
      showing = true;
      int filled = (int) Math.min(WIDTH, WIDTH * done / total);
      terminal.print(
          Channel.ERR,
          "\r["
              + "#".repeat(filled)
              + "-".repeat(WIDTH - filled)
              + "] "
              + Math.min(100, 100 * done / total)
              + "%  "
              + Text.size((double) done)
              + " of "
              + Text.size((double) total)
              + "  "
              + Text.size(done * 1e9 / (now - started + 1))
              + "/s\033[K");
      terminal.flush();
    }
  }

  /** Wipes the bar, so that a remark can take its line. */
  public synchronized void clear() {
    if (showing) {
      terminal.wipeLine();
    }
    showing = false;
  }

  @Override
  public void close() {
    clear();
  }
}
