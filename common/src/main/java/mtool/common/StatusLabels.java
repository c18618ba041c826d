package mtool.common;

import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.mesos.v1.Protos.Label;
import org.apache.mesos.v1.Protos.Labels;

/** The labels by which our executor tells what Mesos's read-only endpoints hide. */
public final class StatusLabels {
  public static final String DIR = "mtool.dir";
  public static final String CAUSE = "mtool.cause";
  public static final String EXIT_CODE = "mtool.exit_code";
  public static final String SIGNAL = "mtool.signal";
  public static final String CPU_SECONDS = "mtool.cpu_seconds";
  public static final String MAX_RSS_BYTES = "mtool.max_rss_bytes";
  public static final String DETAIL = "mtool.detail";

  private StatusLabels() {}

  public static Map<String, String> asMap(Labels labels) {
    Map<String, String> map = new LinkedHashMap<>();
    for (Label label : labels.getLabelsList()) {
      map.put(label.getKey(), label.getValue());
    }
    return map;
  }

  public static Label of(String key, String value) {
    return Label.newBuilder().setKey(key).setValue(value).build();
  }
}
