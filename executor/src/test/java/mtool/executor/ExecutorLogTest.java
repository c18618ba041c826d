package mtool.executor;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecutorLogTest {
  @Test
  void aFullLogIsSetAside(@TempDir Path folder) throws Exception {
    Path file = Files.write(folder.resolve("executor.log"), new byte[(int) ExecutorLog.LIMIT]);
    ExecutorLog log = new ExecutorLog(file);
    log.add("x".repeat(1 << 20));
    while (!Files.exists(folder.resolve("executor.log.1")) || file.toFile().length() == 0) {
      Thread.sleep(5);
    }
    log.close();
    assertThat(Files.size(file)).isLessThan(2000);
  }
}
