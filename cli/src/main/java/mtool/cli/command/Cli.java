package mtool.cli.command;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.term.Channel;
import mtool.cli.term.Terminal;
import picocli.CommandLine;

/** Runs one command line, and turns whatever goes wrong into a message and an exit code. */
public final class Cli {
  private static final Set<String> FLAGS_WITHOUT_VALUE =
      Set.of("--debug", "--insecure", "--json", "-h", "--help", "-V", "--version");

  private Cli() {}

  public static int run(List<String> arguments, Context context) {
    Terminal terminal = context.terminal();
    int code = Exit.OK.code;
    try {
      code = dispatch(arguments, context);
      terminal.flush();
      return code;
    } catch (Terminal.ClosedPipe _) {
      return code;
    } catch (RuntimeException | OutOfMemoryError e) {
      terminal.remark(
          e instanceof Failure
              ? String.valueOf(e.getMessage())
              : e instanceof OutOfMemoryError
                  ? "out of memory. Narrow the query, or allow more with MTOOL_JAVA_OPTS=-Xmx2g."
                  : "this is a bug in mtool: " + e + ". --debug shows where.");
      if (terminal.isDebug()) {
        StringWriter trace = new StringWriter();
        e.printStackTrace(new PrintWriter(trace));
        trace.toString().lines().forEach(line -> terminal.debug(line.strip()));
      }
      return e instanceof Failure failure ? failure.exit.code : Exit.OTHER.code;
    }
  }

  private static int dispatch(List<String> arguments, Context context) {
    // Options may stand before the command's name too.
    int at = 0;
    while (at < arguments.size() && arguments.get(at).startsWith("-")) {
      at +=
          FLAGS_WITHOUT_VALUE.contains(arguments.get(at)) || arguments.get(at).contains("=")
              ? 1
              : 2;
    }
    List<String> rest = new ArrayList<>(arguments);
    String name = at < rest.size() ? rest.remove(at) : "";
    if (name.isEmpty() && (rest.contains("--version") || rest.contains("-V"))) {
      context.terminal().println(Help.version());
      return 0;
    } else if (name.equals("help")
        || (name.isEmpty() && (rest.isEmpty() || rest.contains("--help") || rest.contains("-h")))) {
      context
          .terminal()
          .print(
              arguments.isEmpty() ? Channel.ERR : Channel.OUT,
              rest.size() == 1 && Commands.NAMES.contains(rest.getFirst())
                  ? Help.of(rest.getFirst())
                  : Help.overview());
      return arguments.isEmpty() ? Exit.USAGE.code : 0;
    } else if (!Commands.NAMES.contains(name)) {
      throw Failure.usage(
          (name.isEmpty() ? "no command is given" : "'" + name + "' is not a command")
              + ". The commands are "
              + String.join(", ", Commands.NAMES)
              + ".");
    }
    CommandLine parser = Commands.parser(name);
    try {
      parser.parseArgs(rest.toArray(String[]::new));
    } catch (CommandLine.ParameterException e) {
      // The parser quotes what it was given, which may be an address with a secret in it.
      throw Failure.usage(
          String.valueOf(e.getMessage()).replaceAll("[^\\s'/]+:[^\\s']+@", "")
              + ". See 'mtool "
              + name
              + " --help'.");
    }
    Subcommand command = parser.getCommand();
    if (command.help) {
      context.terminal().print(Channel.OUT, Help.of(name));
      return 0;
    }
    if (command.debug) {
      context.terminal().enableDebug();
    }
    return command.run(context);
  }
}
