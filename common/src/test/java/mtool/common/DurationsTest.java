package mtool.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
  @ParameterizedTest
  @CsvSource({
    "3s,PT3S",
    "1h30m,PT1H30M",
    "3secs,PT3S",
    "15mins,PT15M",
    "250ms,PT0.25S",
    "1.5hrs,PT1H30M",
    "0,PT0S",
    "0ns,PT0S",
    "' 1H 30M ',PT1H30M",
    "2weeks,PT336H",
    "1e+03ms,PT1S"
  })
  void reads(String text, Duration expected) {
    assertThat(Durations.parse(text)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "5", "-1s", "1x", "s", "1s2", "1,5s", "999999999999999999999days", "1e99s"})
  void refuses(String text) {
    assertThatThrownBy(() -> Durations.parse(text))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("'" + text + "'");
  }

  @Property(seed = "1", tries = 300)
  void partsAddUp(
      @ForAll @IntRange(max = 9999) int hours,
      @ForAll @IntRange(max = 9999) int minutes,
      @ForAll @IntRange(max = 99_999) int millis) {
    assertThat(Durations.parse(hours + "h" + minutes + "mins" + millis + "ms"))
        .isEqualTo(Duration.ofHours(hours).plusMinutes(minutes).plusMillis(millis));
  }

  @Property(seed = "2", tries = 300)
  void whatIsWrittenReadsBackToWithinItsLastUnit(
      @ForAll @LongRange(min = 1, max = 9_000_000) long seconds) {
    assertThat(Durations.parse(Durations.format(Duration.ofSeconds(seconds))).toSeconds())
        .isBetween(seconds - seconds / 24, seconds);
  }
}
