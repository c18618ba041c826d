package mtool.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class TimeIndexTest {
  /** These bytes are format 1 as it is stored, and must always read the same. */
  @Test
  void formatOne() {
    byte[] stored =
        HexFormat.of()
            .parseHex(
                "4d544f4f4c494458"
                    + "0000000100000000"
                    + "0001a2aecb1d4003"
                    + "0000020000000100"
                    + "0001");
    TimeIndex.Sample sample = new TimeIndex.Sample(0x01a2aecb1d40L, TimeIndex.Kind.ROTATED, 2, 256);
    TimeIndex.checkHeader(stored);
    assertThat(TimeIndex.decode(stored, TimeIndex.RECORD)).containsExactly(sample);
    assertThat(stored).startsWith(TimeIndex.header()).containsSequence(TimeIndex.encode(sample));
  }
}
