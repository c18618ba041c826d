package mtool.executor.times;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import mtool.common.TimeIndex;
import mtool.common.TimeIndex.Kind;
import mtool.common.TimeIndex.Sample;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexedFileTest {
  @Test
  void recordsGrowthRotationAndTruncationInRisingTimeAndNothingForSilence(@TempDir Path folder)
      throws IOException {
    Path stdout = Files.writeString(folder.resolve("stdout"), "a");
    IndexedFile file = new IndexedFile(stdout, 100);
    file.begin();
    file.sample(150);
    Files.writeString(stdout, "bc", StandardOpenOption.APPEND);
    file.sample(200);
    Files.writeString(stdout, "d", StandardOpenOption.APPEND);
    Files.move(stdout, folder.resolve("stdout.2"));
    Files.writeString(folder.resolve("stdout.1"), "efghi");
    Files.writeString(stdout, "jk");
    file.sample(50);
    Files.writeString(stdout, "l");
    file.sample(300);
    Files.writeString(stdout, "rewritten");
    file.sample(400);
    assertThat(
            TimeIndex.decode(Files.readAllBytes(folder.resolve("stdout.times")), TimeIndex.RECORD))
        .containsExactly(
            new Sample(100, Kind.START, 0, 1),
            new Sample(200, Kind.GREW, 0, 3),
            new Sample(200, Kind.GREW, 0, 4),
            new Sample(200, Kind.ROTATED, 1, 5),
            new Sample(200, Kind.ROTATED, 2, 2),
            new Sample(300, Kind.TRUNCATED, 3, 1),
            new Sample(400, Kind.TRUNCATED, 4, 9));
  }

  @Test
  void aDayOfCeaselessWritingToBothFilesStaysUnderTenMegabytes() {
    Pace pace = new Pace();
    long bytes = 0;
    for (long millis = 0; millis < 86_400_000; millis += pace.pauseAfter(millis)) {
      bytes += 2 * TimeIndex.RECORD;
    }
    assertThat(bytes).isBetween(9_000_000L, 9_999_999L);
  }
}
