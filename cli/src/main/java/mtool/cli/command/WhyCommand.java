package mtool.cli.command;

import mtool.cli.cluster.Cluster;
import mtool.cli.find.Matches;
import mtool.cli.find.TaskFinder;
import mtool.cli.term.JsonOut;
import mtool.cli.why.EvidenceGatherer;
import mtool.cli.why.Explainer;
import mtool.cli.why.Explanation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Say why a task ended, or is unwell.",
      "Given a name, it explains the newest failure even if a replacement is running. It exits 0"
          + " whatever happened to the task."
    })
final class WhyCommand extends ClusterCommand {

  @Mixin OneTask which = new OneTask();

  @Option(names = "--json", description = "Print JSON.")
  boolean json;

  @Override
  void run(Cluster cluster, Context context) {
    TaskFinder finder = new TaskFinder(cluster, which.filters.resolve(cluster));
    Matches matches = finder.findAny(which.pattern);
    EvidenceGatherer gatherer =
        new EvidenceGatherer(
            cluster, context.listener(), EvidenceGatherer.WholeStatuses.FROM_AGENTS_OR_MASTER);
    Explanation explanation =
        matches.isEmpty()
            ? Explanation.of(
                gatherer.refusal(which.pattern).orElseThrow(() -> finder.notFound(which.pattern)))
            : new Explainer(finder, gatherer, context.clock()).explain(matches, which.previous);
    WhyReport report = new WhyReport(explanation, context.clock().now());
    if (json) {
      JsonOut.print(context.terminal(), report.toJson());
    } else {
      report.print(context.terminal());
    }
  }
}
