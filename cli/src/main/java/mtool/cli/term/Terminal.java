package mtool.cli.term;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;

/** Standard output and error. Text is UTF-8 in any locale, and the two stay in order. */
public final class Terminal {
  private static final int BUFFER = 1 << 16;
  private static final int LONGEST_REMARK = 1500;

  /** Whoever read our output has gone, as {@code head} does. */
  public static final class ClosedPipe extends RuntimeException {}

  private final OutputStream out;
  private final OutputStream err;
  private final Set<Channel> terminals;
  private final Map<String, String> env;
  private final Set<Channel> midLine = EnumSet.noneOf(Channel.class);
  private Channel last = Channel.OUT;
  private volatile boolean debug;

  public Terminal(
      OutputStream out, OutputStream err, Set<Channel> terminals, Map<String, String> env) {
    this.out = new BufferedOutputStream(out, BUFFER);
    this.err = new BufferedOutputStream(err, BUFFER);
    this.terminals = terminals;
    this.env = env;
  }

  public boolean isTerminal(Channel channel) {
    return terminals.contains(channel);
  }

  public String paint(Channel channel, Colour colour, String text) {
    boolean wanted =
        isTerminal(channel)
            && env.getOrDefault("NO_COLOR", "").isEmpty()
            && !"dumb".equals(env.get("TERM"));
    return wanted ? "\033[" + colour.code + "m" + text + "\033[0m" : text;
  }

  /** The columns that a table may take: the terminal's, or no limit in a pipe. */
  public int width() {
    if (!isTerminal(Channel.OUT)) {
      return Integer.MAX_VALUE;
    }
    String columns = env.getOrDefault("COLUMNS", "");
    if (columns.isEmpty()) {
      try {
        Process stty =
            new ProcessBuilder("stty", "size").redirectInput(new File("/dev/tty")).start();
        columns =
            new String(stty.getInputStream().readAllBytes(), UTF_8).strip().replaceFirst(".* ", "");
      } catch (IOException _) {
        // Windows has no stty.
      }
    }
    return columns.matches("[1-9]\\d{1,3}") ? Integer.parseInt(columns) : 80;
  }

  public synchronized void write(Channel channel, byte[] bytes, int from, int to) {
    if (channel != last) {
      flush();
      last = channel;
    }
    try {
      (channel == Channel.OUT ? out : err).write(bytes, from, to - from);
    } catch (IOException e) {
      throw unwritable(e);
    }
    if (to > from && bytes[to - 1] == '\n') {
      midLine.remove(channel);
    } else if (to > from) {
      midLine.add(channel);
    }
  }

  /** Ends a line that was left open, so that what comes next starts its own. */
  public synchronized void startLine(Channel channel) {
    if (midLine.contains(channel)) {
      print(channel, "\n");
    }
  }

  synchronized void wipeLine() {
    print(Channel.ERR, "\r\033[K");
    midLine.remove(Channel.ERR);
    flush();
  }

  public void print(Channel channel, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    write(channel, bytes, 0, bytes.length);
  }

  public void println(String line) {
    print(Channel.OUT, line + "\n");
  }

  public synchronized void flush() {
    try {
      (last == Channel.OUT ? out : err).flush();
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  /** A line on stderr. It is never a reason to stop, so it throws nothing. */
  public synchronized void remark(String text) {
    try {
      flush();
    } catch (ClosedPipe | Failure _) {
      last = Channel.ERR;
    }
    try {
      // On a screen, an open line of stdout is in the way too.
      if (terminals.size() == 2 && midLine.remove(Channel.OUT)) {
        midLine.add(Channel.ERR);
      }
      startLine(Channel.ERR);
      print(
          Channel.ERR,
          paint(Channel.ERR, Colour.DIM, "mtool:")
              + " "
              + Text.cut(Text.safe(text), LONGEST_REMARK)
              + "\n");
      flush();
    } catch (ClosedPipe | Failure _) {
      // There is nowhere left to say it.
    }
  }

  /** For work whose remarks would be beside the point. Under --debug they are kept. */
  public Terminal withoutRemarks() {
    return debug
        ? this
        : new Terminal(
            OutputStream.nullOutputStream(), OutputStream.nullOutputStream(), Set.of(), env);
  }

  public void enableDebug() {
    debug = true;
  }

  public boolean isDebug() {
    return debug;
  }

  public void debug(String text) {
    if (debug) {
      remark("debug: " + text);
    }
  }

  private static RuntimeException unwritable(IOException e) {
    // Java gives no errno. The words are "Broken pipe", or on Windows "The pipe is being closed".
    return String.valueOf(e.getMessage()).contains("pipe")
        ? new ClosedPipe()
        : new Failure(Exit.OTHER, "cannot write the output: " + e.getMessage(), e);
  }
}
