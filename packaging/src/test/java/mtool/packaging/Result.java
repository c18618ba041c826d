package mtool.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;

/** How a command ended. */
@SuppressWarnings("ArrayRecordComponent")
record Result(int code, byte[] bytes, String err) {
  String out() {
    return new String(bytes, UTF_8);
  }

  JsonNode json() throws IOException {
    return new ObjectMapper().readTree(succeeded().out());
  }

  Result succeeded() {
    assertThat(code).as(err).isZero();
    return this;
  }
}
