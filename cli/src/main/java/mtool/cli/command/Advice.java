package mtool.cli.command;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import mtool.cli.failure.Hint;
import mtool.cli.text.Text;

/** The words for each next step. */
final class Advice {
  private Advice() {}

  /** A fact, followed by what to do about it. */
  static String after(String fact, Hint... hints) {
    return hints.length == 0
        ? fact
        : fact.replaceFirst("\\.$", "")
            + ". "
            + Stream.of(hints).map(Advice::words).collect(Collectors.joining(" "));
  }

  private static String words(Hint hint) {
    String word = Text.shellWord(hint.subject());
    return switch (hint.next()) {
      case CHECK_TLS ->
          "Check the scheme, give its authority with --cacert or your own certificate with --cert, or use --insecure.";
      case CHECK_PROXY -> "Check the proxy at " + hint.subject() + ", and the address.";
      case CHECK_MASTER_ADDRESS -> "Check the address and your VPN.";
      case REACH_AGENTS -> "Check your VPN, or reach agents with --proxy or --agent-url.";
      case CHECK_IS_MESOS -> "Check that it is Mesos, and that it is up.";
      case CHECK_FOR_LOGIN_PAGE ->
          "Check the address, and that no login page or proxy is in the way.";
      case GIVE_MASTER_CREDENTIALS -> "Give --principal with --secret-file, or --token-file.";
      case GIVE_AGENT_CREDENTIALS ->
          "Give --agent-principal with --agent-secret-file, or --token-file.";
      case CHECK_PERMISSIONS -> "Check its permissions.";
      case USE_TUNNEL -> "Use a tunnel, such as ssh -D.";
      case TRY_AGAIN -> "Try again in a moment.";
      case GIVE_FINAL_ADDRESS -> "Give the final address with --master or --agent-url.";
      case LIST_TASKS -> "'mtool ps -a' lists the tasks.";
      case ASK_AN_AGENT -> "If the master has forgotten the task, name its agent with --agent.";
      case LIST_AGENTS -> "'mtool agents' lists the agents.";
      case LIST_FRAMEWORKS -> "'mtool frameworks -a' lists the frameworks.";
      case LIST_FILES -> "'mtool ls " + word + "' lists its files.";
      case COPY_FILES -> "'mtool cp' fetches them.";
      case PRINT_FILE -> "Print it with: mtool logs " + hint.subject();
      case COLLECT -> "'mtool collect' keeps logs past their sandbox, and --archive reads them.";
      case GIVE_ONE_ID -> "Give one id.";
      case GIVE_ONE_NAME -> "Give one, or the glob '" + hint.subject() + "'.";
      case NARROW -> "Narrow it with --framework, --agent or --label.";
      case DROP_PREVIOUS -> "Leave out --previous for the running one.";
      case FOLLOW -> "Wait for it with 'mtool logs -f " + word + "'.";
      case ASK_WHY -> "'mtool why " + word + "' says what is known of its end.";
      case LOOK_ON_HOST -> "Look on its host, with journalctl perhaps.";
      case ATTACH_OR_KILL ->
          "'mtool attach " + word + "' picks it up, and 'mtool kill " + word + "' ends it.";
    };
  }
}
