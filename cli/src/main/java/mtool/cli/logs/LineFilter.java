package mtool.cli.logs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import mtool.cli.failure.Failure;
import org.jspecify.annotations.Nullable;

/** Which lines are wanted: those that {@code --grep} finds, and that Mesos did not write. */
public record LineFilter(@Nullable Pattern grep, boolean withoutMesos) {
  public static final LineFilter ALL = new LineFilter(null, false);

  boolean passesAll() {
    return grep == null && !withoutMesos;
  }

  boolean passes(byte[] line) {
    return !(withoutMesos && MesosLines.isMesos(new String(line, ISO_8859_1))) && greps(line);
  }

  boolean greps(byte[] line) {
    try {
      int length = line.length > 0 && line[line.length - 1] == '\n' ? line.length - 1 : line.length;
      return grep == null || grep.matcher(new String(line, 0, length, UTF_8)).find();
    } catch (StackOverflowError _) {
      throw Failure.usage(
          "--grep is too involved for a line of "
              + line.length
              + " bytes; use a class such as [ab]* in place of (a|b)*");
    }
  }
}
