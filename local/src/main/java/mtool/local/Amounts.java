package mtool.local;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.mesos.v1.Protos.Resource;
import org.apache.mesos.v1.Protos.Value;

/** Resources in the default role: scalars in thousandths, as Mesos counts them, and ports. */
final class Amounts {
  private final Map<String, Long> scalars = new TreeMap<>();
  private final BitSet ports = new BitSet();

  static Amounts of(List<Resource> resources) {
    Amounts amounts = new Amounts();
    for (Resource resource : resources) {
      if (resource.getName().equals("ports")) {
        for (Value.Range range : resource.getRanges().getRangeList()) {
          int begin = Math.clamp(range.getBegin(), 0, 65_536);
          amounts.ports.set(begin, Math.clamp(range.getEnd(), begin, 65_536) + 1);
        }
      } else {
        amounts.scalars.merge(
            resource.getName(), Math.round(resource.getScalar().getValue() * 1000), Long::sum);
      }
    }
    return amounts;
  }

  /** What the agent claims to have. Nothing enforces it. */
  static Amounts ofAgent() {
    Amounts amounts = new Amounts();
    amounts.scalars.putAll(Map.of("cpus", 8_000L, "mem", 16_384_000L, "disk", 65_536_000L));
    amounts.ports.set(31_000, 32_001);
    return amounts;
  }

  void add(Amounts other) {
    other.scalars.forEach((name, amount) -> scalars.merge(name, amount, Long::sum));
    ports.or(other.ports);
  }

  void subtract(Amounts other) {
    other.scalars.forEach((name, amount) -> scalars.merge(name, -amount, Long::sum));
    ports.andNot(other.ports);
  }

  boolean contains(Amounts other) {
    return other.ports.stream().allMatch(ports::get)
        && other.scalars.entrySet().stream()
            .allMatch(
                scalar ->
                    scalar.getValue() >= 0
                        && scalars.getOrDefault(scalar.getKey(), 0L) >= scalar.getValue());
  }

  double get(String name) {
    return scalars.getOrDefault(name, 0L) / 1000.0;
  }

  List<Resource> toResources(String role) {
    Resource template =
        Resource.newBuilder()
            .setAllocationInfo(Resource.AllocationInfo.newBuilder().setRole(role))
            .buildPartial();
    List<Resource> resources = new ArrayList<>();
    for (String name : scalars.keySet()) {
      if (get(name) > 0) {
        resources.add(
            template.toBuilder()
                .setName(name)
                .setType(Value.Type.SCALAR)
                .setScalar(Value.Scalar.newBuilder().setValue(get(name)))
                .build());
      }
    }
    if (!ports.isEmpty()) {
      resources.add(
          template.toBuilder()
              .setName("ports")
              .setType(Value.Type.RANGES)
              .setRanges(Value.Ranges.newBuilder().addAllRange(ranges()))
              .build());
    }
    return resources;
  }

  ObjectNode toJson() {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    for (String name : List.of("disk", "mem", "gpus", "cpus")) {
      json.put(name, get(name));
    }
    if (!ports.isEmpty()) {
      json.put(
          "ports",
          ranges().stream()
              .map(range -> range.getBegin() + "-" + range.getEnd())
              .collect(Collectors.joining(", ", "[", "]")));
    }
    return json;
  }

  private List<Value.Range> ranges() {
    List<Value.Range> ranges = new ArrayList<>();
    for (int begin = ports.nextSetBit(0);
        begin >= 0;
        begin = ports.nextSetBit(ports.nextClearBit(begin))) {
      ranges.add(
          Value.Range.newBuilder().setBegin(begin).setEnd(ports.nextClearBit(begin) - 1L).build());
    }
    return ranges;
  }
}
