package mtool.executor.cap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import mtool.common.RotatedLogs;
import mtool.common.TimeIndex;
import mtool.executor.times.IndexedFile;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RelayTest {
  @Property(seed = "17", tries = 60)
  void whatIsKeptIsTheEndOfWhatWasWrittenAndTheIndexStartsWithIt(@ForAll long seed)
      throws IOException {
    Random random = new Random(seed);
    Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target/relays")), "");
    LogCap cap = new LogCap(1024 + random.nextInt(9000), random.nextInt(4));
    Path live = Files.createFile(folder.resolve("stdout"));
    Relay relay =
        new Relay(
            live,
            cap,
            new IndexedFile(live, 1),
            -1,
            line -> {
              throw new AssertionError(line);
            });
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    try (OutputStream pipe = new FileOutputStream(relay.pipe().toFile())) {
      relay.start();
      for (int writes = 1 + random.nextInt(30); writes > 0; writes--) {
        byte[] bytes = new byte[1 + random.nextInt(random.nextBoolean() ? 50 : 40_000)];
        random.nextBytes(bytes);
        pipe.write(bytes);
        written.write(bytes);
      }
      relay.drain();
    }
    int rotations = (int) ((written.size() - 1) / cap.size());
    int oldest = Math.max(0, rotations - cap.files());
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    for (int part = rotations - oldest; part >= 0; part--) {
      kept.write(Files.readAllBytes(Path.of(live + (part == 0 ? "" : "." + part))));
    }
    assertThat(kept.toByteArray())
        .isEqualTo(
            Arrays.copyOfRange(written.toByteArray(), (int) (oldest * cap.size()), written.size()));
    assertThat(Path.of(live + "." + (cap.files() + 1))).doesNotExist();
    assertThat(Files.exists(Path.of(live + RotatedLogs.GONE_SUFFIX))).isEqualTo(oldest > 0);
    if (rotations > 0) {
      List<TimeIndex.Sample> index =
          TimeIndex.decode(Files.readAllBytes(folder.resolve("stdout.times")), TimeIndex.RECORD);
      assertThat(index.getFirst())
          .returns(TimeIndex.Kind.START, TimeIndex.Sample::kind)
          .returns(oldest, TimeIndex.Sample::generation);
      assertThat(index.getLast().generation()).isEqualTo(rotations);
    }
  }
}
