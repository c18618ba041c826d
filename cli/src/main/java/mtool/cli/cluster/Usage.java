package mtool.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import mtool.cli.net.Json;
import mtool.cli.net.Request;
import mtool.cli.time.Clock;

/**
 * What an executor's container uses now.
 *
 * @param cpus cores, averaged over the time between two samples
 */
public record Usage(double cpus, long residentBytes) {
  private static final Duration BETWEEN_SAMPLES = Duration.ofSeconds(1);

  public static String key(String frameworkId, String executorId) {
    return frameworkId + "/" + executorId;
  }

  /**
   * The usage of each executor on an agent, by {@link #key}. Mesos gives only totals of CPU time.
   */
  public static Map<String, Usage> measure(Agent agent, Clock clock) {
    Map<String, JsonNode> before = sample(agent);
    clock.pause(BETWEEN_SAMPLES);
    Map<String, Usage> usage = new HashMap<>();
    sample(agent)
        .forEach(
            (key, now) -> {
              JsonNode then = before.getOrDefault(key, now);
              double seconds = now.path("timestamp").asDouble() - then.path("timestamp").asDouble();
              usage.put(
                  key,
                  new Usage(
                      seconds > 0 ? Math.max(0, cpuSeconds(now) - cpuSeconds(then)) / seconds : 0,
                      now.path("mem_rss_bytes").asLong()));
            });
    return usage;
  }

  private static double cpuSeconds(JsonNode statistics) {
    return statistics.path("cpus_user_time_secs").asDouble()
        + statistics.path("cpus_system_time_secs").asDouble();
  }

  private static Map<String, JsonNode> sample(Agent agent) {
    return agent.server.sendEitherSpelling(
        Request.get("/monitor/statistics"),
        reply -> {
          Map<String, JsonNode> sample = new HashMap<>();
          Json json = Json.of(reply);
          json.elements(
              _ -> {
                JsonNode executor = json.tree();
                sample.put(
                    key(
                        executor.path("framework_id").asText(),
                        executor.path("executor_id").asText()),
                    executor.path("statistics"));
              });
          return sample;
        });
  }
}
