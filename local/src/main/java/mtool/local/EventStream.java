package mtool.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import mtool.common.MessageJson;
import mtool.common.RecordIo;

/** The open reply to a SUBSCRIBE. Events are queued, so a slow reader holds up nobody. */
final class EventStream {
  private final BlockingQueue<Optional<Message>> queue = new LinkedBlockingQueue<>();

  void send(Message event) {
    queue.add(Optional.of(event));
  }

  /** Ends the reply after what is already queued. */
  void close() {
    queue.add(Optional.empty());
  }

  /** Writes events until the stream is closed or its reader is gone. */
  void serve(Exchange exchange, Message heartbeat, Duration pause) {
    boolean protobuf = exchange.header("Accept").equals(Exchange.PROTOBUF);
    exchange
        .raw
        .getResponseHeaders()
        .set("Content-Type", protobuf ? Exchange.PROTOBUF : Exchange.JSON);
    try {
      exchange.raw.sendResponseHeaders(200, 0);
      while (true) {
        Optional<Message> event =
            Objects.requireNonNullElse(
                queue.poll(pause.toMillis(), TimeUnit.MILLISECONDS), Optional.of(heartbeat));
        if (event.isEmpty()) {
          return;
        }
        RecordIo.write(
            exchange.raw.getResponseBody(),
            protobuf ? event.get().toByteArray() : MessageJson.print(event.get()).getBytes(UTF_8));
      }
    } catch (IOException | InterruptedException _) {
      // The reader is gone.
    }
  }
}
