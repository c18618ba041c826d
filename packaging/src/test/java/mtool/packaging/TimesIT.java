package mtool.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A task that prints its own clock. */
class TimesIT {
  @Test
  void eachLineIsStampedNearItsOwnClockAndRangesCutBetweenThem() throws Exception {
    TestCluster cluster = TestCluster.shared();
    cluster.mtool(
        "run",
        "--name",
        "clock",
        "--executor",
        Installed.EXECUTOR,
        "--",
        "sh",
        "-c",
        "for pause in 0.1 0.1 2 0.5 0.1 1.2; do date +%s%3N; sleep $pause; date +%s%3N >&2; sleep"
            + " 0.05; done; sleep 1.5; exit 1");
    Result merged =
        Installed.shell(
                "\"$1\" logs --master \"$2\" -t -p clock 2>&1", Installed.MTOOL, cluster.address())
            .succeeded();
    List<Long> clocks = new ArrayList<>();
    for (String line : merged.out().lines().toList()) {
      clocks.add(Long.parseLong(line.split(" ", -1)[1]));
      assertThat(OffsetDateTime.parse(line.split(" ", -1)[0]).toInstant().toEpochMilli())
          .as(line)
          .isBetween(clocks.getLast() - 250, clocks.getLast() + 250);
    }
    assertThat(clocks).hasSize(12).isSorted();

    String middle = Instant.ofEpochMilli(clocks.get(4) + 1000).toString();
    assertThat(cluster.mtool("logs", "clock", "--stdout", "--until", middle).out())
        .hasLineCount(3)
        .endsWith(clocks.get(4) + "\n");
    assertThat(cluster.mtool("logs", "clock", "--stdout", "--since", middle).out())
        .hasLineCount(3)
        .startsWith(clocks.get(6) + "\n");
    assertThat(cluster.mtool("why", "clock").out())
        .containsPattern("silent for \\ds before it ended");
  }

  @Test
  void aSettingTurnsTheIndexOff() throws Exception {
    TestCluster.shared()
        .mtool(
            "run",
            "--name",
            "unindexed",
            "--executor",
            Installed.EXECUTOR,
            "-e",
            "MTOOL_TIME_INDEX=off",
            "--",
            "echo",
            "hi")
        .succeeded();
    assertThat(TestCluster.shared().mtool("ls", "unindexed").out())
        .contains("stdout")
        .doesNotContain(".times");
  }
}
