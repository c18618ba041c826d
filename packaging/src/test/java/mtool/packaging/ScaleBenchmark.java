package mtool.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The CLI among 100,000 tasks beside 10,000, in a 64 MB heap. */
class ScaleBenchmark {
  @Test
  void tenTimesTheTasks() throws Exception {
    try (LargeCluster small = new LargeCluster(10_000);
        LargeCluster large = new LargeCluster(100_000)) {
      List<String> costs = new ArrayList<>();
      for (LargeCluster cluster : List.of(large, small)) {
        Pairs.time(cluster.environment(), Installed.MTOOL, "logs", LargeCluster.id(7));
        costs.add(cluster.requests + " requests and " + cluster.bytes + " bytes");
      }
      assertThat(costs.getFirst()).isEqualTo(costs.getLast());
      Pairs.report(
          "`logs ID` among 100,000 tasks",
          String.join(", beside ", costs) + " among 10,000",
          "the same");
      for (List<String> command : List.of(List.of("ps", "-a"), List.of("logs", "app7"))) {
        Pairs.compare(
            "`" + String.join(" ", command) + "` among 100,000 tasks",
            "11x or less",
            5,
            () -> Pairs.time(large.environment(), Installed.MTOOL, command.get(0), command.get(1)),
            "10,000",
            () -> Pairs.time(small.environment(), Installed.MTOOL, command.get(0), command.get(1)));
      }
    }
  }
}
