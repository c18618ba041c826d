package mtool.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.apache.mesos.v1.executor.Protos.Event;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordIoTest {
  @Test
  void readsARealAgentsStream() throws IOException {
    try (InputStream in =
        Files.newInputStream(Path.of("../recordings/executor-api/stream.protobuf-recordio"))) {
      assertThat(Event.parseFrom(RecordIo.read(in)).getType()).isEqualTo(Event.Type.SUBSCRIBED);
      assertThat(Event.parseFrom(RecordIo.read(in)).getType()).isEqualTo(Event.Type.LAUNCH);
    }
  }

  @Property(seed = "3", tries = 200)
  void framesSurviveAnyChunking(
      @ForAll @Size(max = 8) List<byte[]> frames, @ForAll @IntRange(min = 1, max = 9) int chunk)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (byte[] frame : frames) {
      RecordIo.write(out, frame);
    }
    InputStream in =
        new ByteArrayInputStream(out.toByteArray()) {
          @Override
          public synchronized int read(byte[] into, int from, int length) {
            return super.read(into, from, Math.min(length, chunk));
          }
        };
    for (byte[] frame : frames) {
      assertThat(RecordIo.read(in)).isEqualTo(frame);
    }
    assertThat(RecordIo.read(in)).isNull();
  }

  @Property(seed = "4", tries = 200)
  void aCutFrameIsNeverReturned(@ForAll byte[] frame, @ForAll @IntRange(max = 1000) int where)
      throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    RecordIo.write(out, frame);
    InputStream cut = new ByteArrayInputStream(out.toByteArray(), 0, 1 + where % (out.size() - 1));
    assertThatThrownBy(() -> RecordIo.read(cut)).isInstanceOf(EOFException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "8388609\n",
        "99999999999999999999999\n",
        "-1\n",
        "\n",
        "<html>",
        "000000000000000000000000"
      })
  void refusesABadLengthBeforeReadingOn(String header) {
    assertThatThrownBy(() -> RecordIo.read(new ByteArrayInputStream(header.getBytes(UTF_8))))
        .isInstanceOf(RecordIo.BadFrameException.class);
  }
}
