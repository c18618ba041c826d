package mtool.cli.command;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import mtool.cli.failure.Failure;
import mtool.cli.logs.LineFilter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that every command that prints a log has. */
final class LineOptions {
  @Option(
      names = {"-f", "--follow"},
      description = "Keep printing what is written.")
  boolean follow;

  @Option(
      names = {"-n", "--tail"},
      paramLabel = "N",
      description = "Only the last N lines of each file, counted after any filter.")
  @Nullable Long lines;

  @Option(
      names = "--grep",
      paramLabel = "RE",
      description = "Only lines in which this Java regular expression is found.")
  @Nullable String grep;

  @Option(names = "--json", description = "One JSON object for each line.")
  boolean json;

  LineFilter filter(boolean withoutMesos) {
    if (lines != null && lines < 0) {
      throw Failure.usage("-n must be 0 or more");
    }
    try {
      return new LineFilter(grep == null ? null : Pattern.compile(grep), withoutMesos);
    } catch (PatternSyntaxException e) {
      throw new Failure.Usage(
              "--grep '"
                  + grep
                  + "' is not a regular expression: "
                  + e.getDescription()
                  + ". Put a backslash before a character that is meant as it is.")
          .because(e);
    }
  }
}
