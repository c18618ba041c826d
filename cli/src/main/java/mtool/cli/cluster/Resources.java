package mtool.cli.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import mtool.cli.term.JsonOut;
import mtool.cli.term.Text;

/** Amounts as Mesos shows them: memory and disk in MB, ports as ranges. */
public record Resources(double cpus, double mem, double disk, double gpus, String ports) {
  public static final Resources NONE = new Resources(0, 0, 0, 0, "");

  static Resources of(JsonNode json) {
    return new Resources(
        json.path("cpus").asDouble(),
        json.path("mem").asDouble(),
        json.path("disk").asDouble(),
        json.path("gpus").asDouble(),
        json.path("ports").asText());
  }

  public String describe() {
    return Text.number(cpus)
        + " cpus, "
        + Text.number(mem)
        + " MB of mem"
        + (disk > 0 ? ", " + Text.number(disk) + " MB of disk" : "")
        + (gpus > 0 ? ", " + Text.number(gpus) + " gpus" : "")
        + (ports.isEmpty() ? "" : ", ports " + ports);
  }

  public ObjectNode toJson() {
    return JsonOut.object()
        .put("cpus", cpus)
        .put("mem", mem)
        .put("disk", disk)
        .put("gpus", gpus)
        .put("ports", JsonOut.orNull(ports));
  }
}
