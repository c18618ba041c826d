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
    Map<String, Sample> before = sample(agent);
    clock.pause(BETWEEN_SAMPLES);
    Map<String, Usage> usage = new HashMap<>();
    sample(agent)
        .forEach(
            (key, now) -> {
              Sample then = before.getOrDefault(key, now);
              double seconds = now.time() - then.time();
              usage.put(
                  key,
                  new Usage(
                      seconds > 0 ? Math.max(0, now.cpuSeconds() - then.cpuSeconds()) / seconds : 0,
                      now.residentBytes()));
            });
    return usage;
  }

  private record Sample(double time, double cpuSeconds, long residentBytes) {
    static Sample of(JsonNode json) {
      return new Sample(
          json.path("timestamp").asDouble(),
          json.path("cpus_user_time_secs").asDouble()
              + json.path("cpus_system_time_secs").asDouble(),
          json.path("mem_rss_bytes").asLong());
    }
  }

  private static Map<String, Sample> sample(Agent agent) {
    return agent.server.sendEitherSpelling(
        Request.get("/monitor/statistics"),
        reply -> {
          Map<String, Sample> sample = new HashMap<>();
          Json json = Json.of(reply);
          json.elements(
              _ -> {
                JsonNode executor = json.tree();
                sample.put(
                    key(
                        executor.path("framework_id").asText(),
                        executor.path("executor_id").asText()),
                    Sample.of(executor.path("statistics")));
              });
          return sample;
        });
  }
}
