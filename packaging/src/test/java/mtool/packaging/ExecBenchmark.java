package mtool.packaging;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ExecBenchmark {
  @Test
  void aLargeInputComesBackIdenticalInASmallHeap() throws Exception {
    TestCluster cluster = TestCluster.shared();
    try (TestFramework framework = new TestFramework(cluster)) {
      framework.launch(Tasks.command("mirror", "exec sleep 600"));
      framework.updates.running("mirror");
      Installed.shell("head -c 256M /dev/urandom >large").succeeded();
      double millis =
          Pairs.time(
              Map.of("MESOS_MASTER", cluster.address(), "MTOOL_JAVA_OPTS", "-Xmx64m"),
              "bash",
              "-o",
              "pipefail",
              "-c",
              "\"$0\" exec -i mirror -- cat <\"$1\" | cmp - \"$1\"",
              Installed.MTOOL,
              Installed.SCRATCH.resolve("large").toString());
      Pairs.report(
          "256 MiB through `exec -i -- cat`, 64 MB heap",
          "identical, in %.1f s".formatted(millis / 1000),
          "identical");
    }
  }
}
