package mtool.cli.why;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import mtool.cli.cluster.Status;
import mtool.cli.cluster.Task;
import mtool.cli.term.Channel;
import mtool.cli.term.Colour;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Sheet;
import mtool.cli.term.Terminal;
import mtool.cli.term.Text;
import mtool.common.ExitStatus;
import mtool.common.Signals;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@code why}, for a screen or as JSON.
 *
 * @param agent its hostname, or else its id
 * @param now what else goes by this name at present; may be empty
 */
public record Report(
    Evidence evidence, Verdict verdict, String agent, @Nullable CrashLoop loop, String now) {
  private static final int STATUSES_SHOWN = 5;

  public void print(Terminal terminal) {
    Task task = evidence.task();
    terminal.println(
        terminal.paint(Channel.OUT, Colour.BOLD, Text.safe(task.id()))
            + "  "
            + terminal.paint(
                Channel.OUT, Colour.ofState(task.shortState()), Text.safe(task.shortState()))
            + Text.safe(headline())
            + "\n");
    Excerpt excerpt = Excerpt.of(evidence);
    new Sheet(terminal, 10)
        .row("Cause", verdict.sentence())
        .rows("Evidence", verdict.evidence())
        .row("Timeline", timeline())
        .row("Output", silence())
        .excerpt(excerpt.stream(), excerpt.lines())
        .row("Pattern", loop == null ? "" : loop.describe())
        .row("Now", now)
        .row("Looked", verdict.cause() == Cause.UNKNOWN ? String.join(", ", evidence.looked()) : "")
        .row("Not seen", String.join(", ", evidence.unavailable()))
        .command("Next", verdict.next());
  }

  public JsonNode toJson() {
    Task task = evidence.task();
    ExitStatus exit = evidence.exit().map(Map.Entry::getKey).orElse(null);
    ObjectNode json =
        JsonOut.object()
            .put("id", task.id())
            .put("name", task.name())
            .put("state", task.state())
            .put("framework_id", task.frameworkId())
            .put("agent_id", JsonOut.orNull(task.agentId()))
            .put("agent", JsonOut.orNull(agent))
            .put("started", JsonOut.time(task.started()))
            .put("ended", JsonOut.time(task.ended()))
            .put("cause", verdict.cause().id())
            .put("summary", verdict.summary())
            .put("explanation", verdict.sentence())
            .put("next", verdict.next())
            .put(
                "exit_code",
                exit instanceof ExitStatus.Code(int code) ? Integer.valueOf(code) : null)
            .put(
                "signal",
                exit instanceof ExitStatus.Signal signal ? Signals.name(signal.number()) : null)
            .put("last_output", JsonOut.time(evidence.lastOutput()));
    verdict.evidence().forEach(json.putArray("evidence")::add);
    json.putArray("statuses").addAll(task.statuses().stream().map(Status::toJson).toList());
    Excerpt excerpt = Excerpt.of(evidence);
    excerpt
        .lines()
        .forEach(json.putObject("excerpt").put("stream", excerpt.stream()).putArray("lines")::add);
    evidence.looked().forEach(json.putArray("looked")::add);
    evidence.unavailable().forEach(json.putArray("unavailable")::add);
    if (loop == null) {
      return json.putNull("recent");
    }
    ObjectNode recent =
        json.putObject("recent")
            .put("failures", loop.failures())
            .put("seconds", Math.round(loop.seconds()))
            .put(
                "period_seconds",
                loop.period() > 0 ? Long.valueOf(Math.round(loop.period())) : null);
    loop.byCause().forEach(recent.putObject("by_summary")::put);
    loop.byAgent().forEach(recent.putObject("by_agent")::put);
    return json;
  }

  private String headline() {
    Task task = evidence.task();
    double clock = System.currentTimeMillis() / 1e3;
    List<String> parts = new ArrayList<>();
    if (task.ended() > 0) {
      parts.add(Text.age(clock - task.ended()) + " ago");
      if (task.statuses().size() > 1) {
        parts.add("after " + Text.age(task.ended() - task.started()));
      }
    } else if (!task.isTerminal() && task.started() > 0) {
      parts.add(
          task.state().equals("TASK_RUNNING")
              ? "for " + Text.age(clock - task.started())
              : "for " + Text.age(clock - task.changed()));
    }
    if (!agent.isEmpty()) {
      parts.add("on " + agent);
    }
    return (" " + String.join(", ", parts)).stripTrailing()
        + (loop == null
            ? ""
            : "  ("
                + ordinal(loop.failures())
                + " failure of "
                + Text.cut(task.name(), 60)
                + " in "
                + Text.age(Math.max(1, loop.seconds()))
                + ")");
  }

  private String timeline() {
    List<Status> statuses = evidence.task().statuses();
    List<String> steps = new ArrayList<>();
    LocalDate day = LocalDate.now(ZoneId.systemDefault());
    for (Status status :
        statuses.subList(Math.max(0, statuses.size() - STATUSES_SHOWN), statuses.size())) {
      String time = "";
      if (status.time() > 0) {
        LocalDateTime local =
            LocalDateTime.ofInstant(
                Instant.ofEpochSecond((long) status.time()), ZoneId.systemDefault());
        time =
            (local.toLocalDate().equals(day) ? "" : local.toLocalDate() + " ")
                + DateTimeFormatter.ISO_LOCAL_TIME.format(local)
                + " ";
        day = local.toLocalDate();
      }
      steps.add(time + status.state().replace("TASK_", ""));
    }
    return steps.isEmpty() ? "no status yet" : String.join("   ", steps);
  }

  private String silence() {
    Task task = evidence.task();
    if (evidence.lastOutput() == 0 || (task.isTerminal() && task.ended() == 0)) {
      return "";
    }
    double silent =
        (task.isTerminal() ? task.ended() : System.currentTimeMillis() / 1e3)
            - evidence.lastOutput();
    String end =
        !task.isTerminal()
            ? ""
            : task.state().equals("TASK_KILLED") ? " before it was killed" : " before it ended";
    return (silent < 1
        ? "last written just" + (end.isEmpty() ? " now" : end)
        : "silent for " + Text.age(silent) + end);
  }

  private static String ordinal(int number) {
    return number
        + (number / 10 % 10 == 1 || number % 10 > 3
            ? "th"
            : List.of("th", "st", "nd", "rd").get(number % 10));
  }
}
