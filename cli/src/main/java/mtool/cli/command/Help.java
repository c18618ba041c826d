package mtool.cli.command;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;

/** The texts of {@code --help} and {@code --version}. */
public final class Help {
  private Help() {}

  public static String version() {
    return "mtool "
        + Objects.requireNonNullElse(
            Help.class.getPackage().getImplementationVersion(), "(development build)");
  }

  public static String overview() {
    StringBuilder text =
        new StringBuilder(
            """
            Usage: mtool COMMAND [OPTIONS]
            Find any Mesos task, live or long dead, print its output, and say why it failed.

            Commands:
            """);
    for (String name : Commands.NAMES) {
      text.append("  %-12s%s\n".formatted(name, summary(name)));
    }
    text.append("\nExit codes:\n");
    for (Exit exit : Exit.values()) {
      text.append("  %-5d%s\n".formatted(exit.code, exit.meaning));
    }
    return text
        + "\n'mtool COMMAND --help' lists a command's options. 'mtool demo' gives a tour.\n";
  }

  public static String summary(String name) {
    return Commands.parser(name).getCommandSpec().usageMessage().description()[0];
  }

  /** A command's own options, and then those for connecting, which all commands share. */
  public static String of(String name) {
    CommandLine parser = Commands.parser(name);
    CommandLine.Help help =
        parser
            .getHelpFactory()
            .create(
                parser.getCommandSpec(),
                CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF));
    List<CommandLine.Model.OptionSpec> options = new ArrayList<>(parser.getCommandSpec().options());
    List<CommandLine.Model.OptionSpec> shared =
        options.stream().filter(ConnectionOptions::isOne).toList();
    options.removeIf(option -> option.hidden() || shared.contains(option));
    options.sort(Comparator.comparing(option -> option.longestName().matches("--debug|--help")));
    return "Usage: "
        + help.synopsis(0)
        + help.description()
        + "\n"
        + help.parameterList()
        + help.optionListExcludingGroups(options)
        + (shared.isEmpty() ? "" : "\nConnecting:\n" + help.optionListExcludingGroups(shared));
  }
}
