package mtool.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import mtool.cli.term.Text;

/**
 * An agent as the master lists it.
 *
 * @param ip from its pid; empty for one that has not come back since a failover
 * @param state active, inactive, deactivated, draining, drained or recovering
 */
public record AgentEntry(
    String id,
    String hostname,
    String ip,
    int port,
    String state,
    String version,
    double registered,
    Resources total,
    Resources used,
    Map<String, String> attributes) {
  static AgentEntry of(JsonNode json, boolean recovering) {
    String pid = json.path("pid").asText();
    int colon = pid.lastIndexOf(':');
    boolean hasAddress = colon > pid.indexOf('@') && pid.substring(colon + 1).matches("\\d{1,5}");
    Map<String, String> attributes = new LinkedHashMap<>();
    json.path("attributes")
        .forEachEntry(
            (name, value) ->
                attributes.put(
                    name, value.isNumber() ? Text.number(value.asDouble()) : value.asText()));
    String drain = json.path("drain_info").path("state").asText().toLowerCase(Locale.ROOT);
    String state =
        recovering
            ? "recovering"
            : !drain.isEmpty()
                ? drain
                : json.path("deactivated").asBoolean()
                    ? "deactivated"
                    : json.path("active").asBoolean(true) ? "active" : "inactive";
    return new AgentEntry(
        json.path("id").asText(),
        json.path("hostname").asText(),
        hasAddress ? pid.substring(pid.indexOf('@') + 1, colon) : "",
        hasAddress ? Integer.parseInt(pid.substring(colon + 1)) : json.path("port").asInt(5051),
        state,
        json.path("version").asText(),
        json.path("registered_time").asDouble(),
        Resources.of(json.path("resources")),
        Resources.of(json.path("used_resources")),
        attributes);
  }

  /** Whether a user who typed this means this agent. */
  public boolean isCalled(String typed) {
    return id.equals(typed)
        || id.endsWith("-" + typed)
        || ip.equals(typed)
        || (ip + ":" + port).equals(typed)
        || hostname.equalsIgnoreCase(typed)
        || (hostname + ":" + port).equalsIgnoreCase(typed)
        || (hostname.startsWith(typed + ".") && !hostname.equals(ip));
  }
}
