package mtool.packaging;

import static org.apache.mesos.v1.Protos.TaskState.TASK_FAILED;
import static org.apache.mesos.v1.Protos.TaskState.TASK_FINISHED;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.mesos.v1.Protos.TaskStatus;
import org.junit.jupiter.api.Test;

/** Kills the agent while tasks start and end. With {@code -Drestarts=100} it is the soak. */
class AgentRestartIT {
  private static final int RESTARTS = Integer.getInteger("restarts", 2);

  @Test
  void noEndingIsLostOrWrong() throws Exception {
    Random random = new Random(1);
    Path marks = Files.createTempDirectory(Installed.SCRATCH, "ran");
    Map<String, Integer> codes = new LinkedHashMap<>();
    try (TestCluster cluster = TestCluster.create();
        TestFramework framework = new TestFramework(cluster)) {
      for (int round = 0; round < RESTARTS; round++) {
        for (int i = 0; i < 4; i++) {
          String id = "t" + round + "." + i;
          codes.put(id, random.nextInt(4));
          framework.launch(
              Tasks.data(
                      id,
                      "echo >>"
                          + marks.resolve(id)
                          + "; sleep "
                          + random.nextInt(2500) / 1000.0
                          + "; exit "
                          + codes.get(id))
                  .setExecutor(
                      i % 2 == 0
                          ? Tasks.executor(id)
                          : Tasks.executor("shared", "MTOOL_LINGER=1h")));
          // The last two are still on their way when the agent dies.
          if (i < 2) {
            framework.updates.running(id);
          }
        }
        Thread.sleep(random.nextInt(400));
        cluster.restartAgent(Duration.ofMillis(random.nextInt(1000)));
      }
      Map<String, Integer> neverRan = new TreeMap<>();
      for (Map.Entry<String, Integer> task : codes.entrySet()) {
        TaskStatus ending = framework.updates.ending(task.getKey());
        if (Files.exists(marks.resolve(task.getKey()))) {
          assertThat(marks.resolve(task.getKey())).hasContent("\n");
          assertThat(ending.getMessage())
              .as(ending::toString)
              .isEqualTo("Command exited with status " + task.getValue());
          assertThat(ending.getState())
              .isEqualTo(task.getValue() == 0 ? TASK_FINISHED : TASK_FAILED);
        } else {
          assertThat(ending.getSource())
              .as(ending::toString)
              .isNotEqualTo(TaskStatus.Source.SOURCE_EXECUTOR);
          neverRan.merge(ending.getReason().name(), 1, Integer::sum);
        }
      }
      System.out.println(
          RESTARTS
              + " restarts, "
              + codes.size()
              + " tasks; every one that ran ended rightly; dropped by Mesos before they ran: "
              + neverRan);
    }
  }
}
