package mtool.cli.term;

import java.io.IOError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import mtool.cli.failure.Failure;
import org.jline.terminal.Attributes;
import org.jline.terminal.TerminalBuilder;

/**
 * The user's terminal with every key passed on as it is, until this is closed or the program ends.
 * Only this loads JLine.
 */
public final class RawMode implements AutoCloseable {
  private final org.jline.terminal.Terminal terminal;
  private final Attributes before;

  public RawMode() {
    try {
      terminal =
          TerminalBuilder.builder()
              .system(true)
              .provider("ffm")
              .dumb(false)
              .nativeSignals(false)
              .graphemeCluster(false)
              .type("ansi")
              .build();
    } catch (IOException | IllegalStateException e) {
      throw new Failure.Usage(
              "cannot take over the terminal: " + e.getMessage() + ". Leave out -t.")
          .because(e);
    }
    before = terminal.getAttributes();
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    Attributes raw = new Attributes(before);
    raw.setLocalFlags(
        EnumSet.of(
            Attributes.LocalFlag.ICANON,
            Attributes.LocalFlag.ECHO,
            Attributes.LocalFlag.IEXTEN,
            Attributes.LocalFlag.ISIG),
        false);
    raw.setInputFlags(
        EnumSet.of(
            Attributes.InputFlag.IXON,
            Attributes.InputFlag.ICRNL,
            Attributes.InputFlag.INLCR,
            Attributes.InputFlag.ISTRIP),
        false);
    raw.setOutputFlag(Attributes.OutputFlag.OPOST, false);
    raw.setControlChar(Attributes.ControlChar.VMIN, 1);
    raw.setControlChar(Attributes.ControlChar.VTIME, 0);
    terminal.setAttributes(raw);
  }

  public int rows() {
    return terminal.getSize().getRows();
  }

  public int columns() {
    return terminal.getSize().getColumns();
  }

  @Override
  public void close() {
    try {
      terminal.setAttributes(before);
    } catch (IOError | UncheckedIOException | IllegalStateException _) {
      // The terminal is gone, or JLine has put it back already.
    }
  }
}
