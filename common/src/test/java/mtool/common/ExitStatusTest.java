package mtool.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ExitStatusTest {
  @Test
  void exit137IsNotSigkill() {
    assertThat(ExitStatus.ofWaitStatus(137 << 8).message())
        .isEqualTo("Command exited with status 137");
    assertThat(ExitStatus.ofWaitStatus(9).message())
        .isEqualTo("Command terminated with signal Killed");
    assertThat(ExitStatus.ofWaitStatus(0x8b).message())
        .isEqualTo("Command terminated with signal Segmentation fault (core dumped)");
  }

  @Test
  void everySignalReadsBackFromItsWordsAndItsLabel() {
    for (int number = 1; number <= Signals.HIGHEST; number++) {
      ExitStatus signal = new ExitStatus.Signal(number, false);
      assertThat(ExitStatus.ofMessage(signal.message())).isEqualTo(signal);
      assertThat(ExitStatus.ofLabels(Map.of(StatusLabels.SIGNAL, Signals.name(number))))
          .isEqualTo(signal);
    }
  }

  @Test
  void readsTheDockerExecutorAndTheLogLines() {
    assertThat(ExitStatus.ofMessage("Container exited with status 137"))
        .isEqualTo(new ExitStatus.Code(137));
    assertThat(
            ExitStatus.ofMessage("Command terminated with signal Aborted (core dumped) (pid: 7)"))
        .isEqualTo(new ExitStatus.Signal(6, true));
    assertThat(ExitStatus.ofMessage("Executor terminated")).isNull();
  }
}
