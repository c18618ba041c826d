package mtool.packaging;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import mtool.packaging.LargeCluster.Run;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** {@code collect} in a 128 MB heap, and then what it costs to read what it has written. */
class CollectBenchmark {
  private static final int REMEMBERED = 1000;
  private static final int RECENT = 100;

  private final Map<String, Long> savedAt = new ConcurrentHashMap<>();
  private final Path archive = Installed.SCRATCH.resolve("records" + System.nanoTime());
  private final Path gcLog = Path.of(archive + ".gc");
  private LargeCluster cluster;
  private Process collect;

  private void start(int logSize) throws IOException {
    Map<String, byte[]> files =
        Map.of(
            "stdout",
            LargeAgent.log(logSize, Instant.now()),
            "stderr",
            LargeAgent.traceback("DB_URL"));
    cluster = new LargeCluster(20, Duration.ZERO, _ -> files);
    ProcessBuilder builder =
        new ProcessBuilder(Installed.MTOOL, "collect", "--to", archive.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(cluster.environment(128));
    builder.environment().merge("MTOOL_JAVA_OPTS", " -Xlog:gc:file=" + gcLog, String::concat);
    collect = builder.start();
    Thread.ofPlatform()
        .daemon()
        .start(
            () ->
                collect
                    .inputReader()
                    .lines()
                    .forEach(line -> savedAt.put(line.replaceFirst(" .*", ""), System.nanoTime())));
  }

  @AfterEach
  void stop() {
    collect.destroy();
    cluster.close();
  }

  private static String id(int number) {
    return new Run(number, "app" + number % 50, "", null).id();
  }

  private Run end(int number, Instant time) {
    Run run = new Run(number, "app" + number % 50, "FAILED", time);
    cluster.put(run);
    cluster.forget(number - REMEMBERED);
    return run;
  }

  @Test
  void keepsUp() throws Exception {
    start(100_000);
    Map<String, Long> endedAt = new HashMap<>();
    long start = System.nanoTime();
    for (int i = 0; i < 3000; i++) {
      TimeUnit.NANOSECONDS.sleep(start + i * 20_000_000L - System.nanoTime());
      endedAt.put(end(i, Instant.now()).id(), System.nanoTime());
    }
    Child.await("every record", () -> savedAt.size() == endedAt.size());
    double[] lags =
        endedAt.keySet().stream()
            .mapToDouble(id -> (savedAt.get(id) - endedAt.get(id)) / 1e9)
            .toArray();
    Pairs.report(
        "`collect` of 50 endings a second of 100 KB, for a minute",
        "all 3,000 saved, %.1f s after their end at the median and %.1f s at most"
            .formatted(Pairs.median(lags), Arrays.stream(lags).max().orElseThrow()),
        "keeps up");
  }

  @Test
  void manyRuns() throws Exception {
    start(1000);
    List<String> heap = new ArrayList<>();
    for (int count = 1; count <= 100_000; count++) {
      if (count > REMEMBERED) {
        String oldest = id(count - REMEMBERED);
        Child.await("the run that the cluster forgets next", () -> savedAt.containsKey(oldest));
      }
      end(count, Instant.now());
      if (count == 10_000 || count % 25_000 == 0) {
        heap.add(heapAfterCollection() + " after " + count);
      }
      if (count == 10_000 || count == 100_000) {
        int all = count;
        Child.await("every record", () -> savedAt.size() == all);
        read(count);
      }
    }
    Pairs.report("The live heap of `collect`, in MB", String.join(", ", heap), "flat");
  }

  private String heapAfterCollection() throws Exception {
    Installed.shell(
            "\"$1\"/bin/jcmd $2 GC.run",
            System.getProperty("java.home"),
            Long.toString(collect.pid()))
        .succeeded();
    return Files.readAllLines(gcLog).stream()
        .filter(line -> line.contains("Pause Full"))
        .toList()
        .getLast()
        .replaceFirst(".*->(\\d+)M.*", "$1");
  }

  private void read(int records) throws Exception {
    try (FolderBucket bucket = new FolderBucket(archive)) {
      for (String command : List.of("logs " + id(7), "why app7")) {
        bucket.requests.set(0);
        Installed.start(bucket.environment(), command.split(" ")).result().succeeded();
        Pairs.report(
            "`" + command.replaceFirst("app7\\..*", "ID") + "` among " + records + " records",
            bucket.requests + " requests",
            "does not grow");
      }
      JsonNode first =
          Installed.start(bucket.environment(), "inspect", "--json", id(records - RECENT + 1))
              .result()
              .json();
      bucket.requests.set(0);
      long listed =
          Installed.start(bucket.environment(), "ps", "-q", "--since", first.path("ended").asText())
              .result()
              .succeeded()
              .out()
              .lines()
              .count();
      Pairs.report(
          "`ps --since` among " + records + " records",
          bucket.requests + " requests for the " + listed + " of the period",
          "only that period");
    }
  }
}
