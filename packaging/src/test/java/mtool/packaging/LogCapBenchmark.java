package mtool.packaging;

import static org.apache.mesos.v1.Protos.TaskState.TASK_FINISHED;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A task that writes 2 GiB under a cap, beside the same task without one. */
class LogCapBenchmark {
  private static final String CAP = "MTOOL_LOG_MAX_SIZE=100M";
  private static final String WRITER =
      "yes '2026-12-25 02:14:00 INFO request served in 12 ms' | head -c ";

  @Test
  void time() throws Exception {
    Pairs.compare(
        "A task writes 2 GiB under a cap of 100M",
        "1.3x or less",
        5,
        () -> write(CAP),
        "no cap",
        () -> write("MTOOL_LINGER=0"));
  }

  @Test
  void memory() throws Exception {
    try (FakeAgent agent = new FakeAgent().start(CAP)) {
      agent.launch(
          Tasks.data(
              "t",
              "for i in 1 2 3 4; do "
                  + WRITER
                  + "512M; grep Anonymous /proc/$PPID/smaps_rollup >>memory; done"));
      assertThat(agent.updates.ending("t").getState()).isEqualTo(TASK_FINISHED);
      Pairs.report(
          "The executor's private memory after each 512 MiB, in KB",
          agent.file("memory").replaceAll("\\D+", " ").strip(),
          "flat");
      Installed.shell("rm \"$1\"/stdout*", agent.sandbox.toString()).succeeded();
    }
  }

  private static double write(String setting) throws Exception {
    try (FakeAgent agent = new FakeAgent().start(setting)) {
      agent.launch(Tasks.data("t", WRITER + "2G"));
      agent.updates.running("t");
      long start = System.nanoTime();
      assertThat(agent.updates.ending("t").getState()).isEqualTo(TASK_FINISHED);
      double millis = (System.nanoTime() - start) / 1e6;
      Installed.shell("rm \"$1\"/stdout*", agent.sandbox.toString()).succeeded();
      return millis;
    }
  }
}
