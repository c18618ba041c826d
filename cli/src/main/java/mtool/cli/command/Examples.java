package mtool.cli.command;

import java.util.List;
import java.util.stream.Collectors;

/** The examples with which each command's help opens. A tab parts a command from what it does. */
final class Examples {
  private Examples() {}

  static String of(String command) {
    List<String[]> rows = lines(command).lines().map(line -> line.split("\t", 2)).toList();
    int width = rows.stream().mapToInt(row -> row[0].length()).max().orElse(0);
    return rows.stream()
        .map(row -> "  " + row[0] + " ".repeat(width - row[0].length()) + "  # " + row[1] + "\n")
        .collect(Collectors.joining());
  }

  private static String lines(String command) {
    return switch (command) {
      case "triage" ->
          "mtool triage\twhat went wrong in the last hour?\nmtool triage '/prod/*' --since 02:00\tfor some apps, since a time";
      case "why" ->
          "mtool why web\tthe newest failure of that name\nmtool why web.4f1c --json\tone run, for a script\nmtool why --archive web.zip\tfrom a record, with no cluster";
      case "logs" ->
          "mtool logs -f -n 50 web\tthe last lines, and then what follows\nmtool logs web --since 02:10 --until 02:20 -t\tall its runs, merged by time\nmtool logs -p web --grep Exception -A 20\tin the run before this one";
      case "ps" ->
          "mtool ps\twhat is running?\nmtool ps --failed --since 1h\twhat has failed?\nmtool ps -q --agent agent-7\tonly the ids on one agent";
      case "events" ->
          "mtool events -f web\twatch a deploy\nmtool events --failed --json -f --since now\tfeed an alert";
      case "inspect" ->
          "mtool inspect web.4f1c\tall that is known of one run\nmtool inspect -p web --json\tthe last one that ended, for a script";
      case "ls" -> "mtool ls web\tthe task's own folder\nmtool ls web logs\ta folder in it";
      case "cp" ->
          "mtool cp web heap.hprof .\tone file\nmtool cp -p web . web-files\tall the files of the last run that ended";
      case "exec" ->
          "mtool exec web.4f1c\ta shell\nmtool exec web.4f1c -- jstack 7\tone command\nmtool exec --all web -- df -h .\tin every running task of that name";
      case "save" ->
          "mtool save -p web --to web.zip\tone file, for a ticket\nmtool save -a web --to incident --file 'logs/*'\tevery run, with more files";
      case "collect" ->
          "mtool collect --to s3://logs/mesos --keep 30d\tevery run, as it ends\nmtool collect --to /srv/records --failed --once\tfrom cron";
      case "agents" ->
          "mtool agents\twhich are up, and how full?\nmtool agents --json\tfor a script";
      case "frameworks" ->
          "mtool frameworks\tthose that are registered\nmtool frameworks -a --json\tthe ended ones too, for a script";
      case "status" ->
          "mtool status\tthe cluster at a glance\nmtool status --cluster prod --json\ta named cluster, for a script";
      case "agent-log" ->
          "mtool agent-log agent-7 --grep web.4f1c\twhat it did with one task\nmtool agent-log agent-7 --since 02:10 --until 02:20\tall that it logged then";
      case "master-log" ->
          "mtool master-log -n 100\tthe last lines\nmtool master-log --since 1h --grep unreachable\twhich agents did it lose?";
      case "run" ->
          "mtool run -- sh -c 'echo hi'\tone command\nmtool run -n 3 --mem 1G -- ./shard\tthree instances\nmtool run -d --name nightly -- ./report\tand leave it running";
      case "attach" -> "mtool attach\tlist your runs\nmtool attach nightly\tpick one up";
      case "kill" ->
          "mtool kill nightly\tend a run\nmtool kill nightly --master master2\tafter its master has moved";
      case "local" ->
          "mtool local\ton port 5050\nmtool local --port 0 --work-dir sandboxes\ton any port, and keep the sandboxes";
      case "demo" -> "mtool demo\ttake the tour\nmtool demo | less\tat your own pace";
      case "completion" ->
          "source <(mtool completion bash)\tin this shell\nmtool completion zsh > ~/.zfunc/_mtool\tfor good";
      case "version" -> "mtool version\tof this program\nmtool status\tof the cluster";
      default ->
          "mtool help logs\tone command\nmtool help connecting\tthe options for reaching a cluster";
    };
  }
}
