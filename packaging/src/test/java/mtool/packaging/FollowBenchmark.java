package mtool.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import mtool.packaging.LargeCluster.Run;
import org.junit.jupiter.api.Test;

/** What following 500 idle tasks on 50 agents costs the cluster. */
class FollowBenchmark {
  private static final int SECONDS = 20;

  private final AtomicReference<String> busy = new AtomicReference<>("first\n");

  @Test
  void idleTasks() throws Exception {
    Instant start = Instant.now().minusSeconds(600);
    try (LargeCluster cluster =
        new LargeCluster(
            50,
            Duration.ZERO,
            run ->
                Map.of(
                    "stdout",
                    (run.number() == 0 ? busy.get() : "ready\n").getBytes(UTF_8),
                    "stderr",
                    new byte[0]))) {
      IntStream.range(0, 500).forEach(i -> cluster.put(new Run(i, "web", "RUNNING", start)));
      Child logs = Installed.start(cluster.environment(256), "logs", "-f", "web");
      Child.await("every task's line", () -> logs.out().lines().count() == 500);
      Thread.sleep(10_000);
      long agents = cluster.agentRequests();
      long master = cluster.masterRequests.get();
      Thread.sleep(SECONDS * 1000);
      Pairs.report(
          "Following 500 idle tasks on 50 agents",
          "%.0f agent and %.2f master requests a second, on at most %d sockets an agent"
              .formatted(
                  (cluster.agentRequests() - agents) / (double) SECONDS,
                  (cluster.masterRequests.get() - master) / (double) SECONDS,
                  cluster.agents.stream()
                      .mapToInt(agent -> agent.peers.size())
                      .max()
                      .orElseThrow()),
          "200, 1 and 4");

      double first = millisToShow(logs, "awake");
      double slowest = 0;
      for (int i = 0; i < 20; i++) {
        Thread.sleep(300);
        slowest = Math.max(slowest, millisToShow(logs, "line " + i));
      }
      Pairs.report(
          "One of them starts to print",
          "its first line shows in %.0f ms, and the slowest of the next 20 in %.0f ms"
              .formatted(first, slowest),
          "1 s once it is printing");

      IntStream.range(0, 500)
          .forEach(i -> cluster.put(new Run(i, "web", "FINISHED", Instant.now())));
      long ended = System.nanoTime();
      logs.result().succeeded();
      Pairs.report(
          "They all end",
          "it exits %.1f s later".formatted((System.nanoTime() - ended) / 1e9),
          "10 s or less");
    }
  }

  private double millisToShow(Child logs, String line) throws Exception {
    busy.accumulateAndGet(line + "\n", String::concat);
    long written = System.nanoTime();
    logs.awaitOutput(line + "\n");
    return (System.nanoTime() - written) / 1e6;
  }
}
