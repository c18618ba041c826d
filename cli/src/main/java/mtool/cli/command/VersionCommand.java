package mtool.cli.command;

import picocli.CommandLine.Command;

@Command(description = "Print mtool's version.")
final class VersionCommand extends Subcommand {
  @Override
  int run(Context context) {
    context.terminal().println(Help.version());
    return Exit.OK.code;
  }

  @Override
  boolean connects() {
    return false;
  }
}
