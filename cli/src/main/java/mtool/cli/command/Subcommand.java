package mtool.cli.command;

import picocli.CommandLine.Option;

/** What every command has. */
abstract class Subcommand {
  @Option(names = "--debug", description = "Show each request, and a failure's stack trace.")
  boolean debug;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Returns the exit code. */
  abstract int run(Context context);

  /** Whether it takes the connection options. */
  boolean connects() {
    return true;
  }

  /** The exit code if the reader of the output leaves first. */
  Exit whenPipeCloses() {
    return Exit.OK;
  }
}
