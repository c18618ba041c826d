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
final class EventStream<E> {
  private final BlockingQueue<Optional<E>> queue = new LinkedBlockingQueue<>();

  void send(E event) {
    queue.add(Optional.of(event));
  }

  /** Ends the reply after what is already queued. */
  void close() {
    queue.add(Optional.empty());
  }

  /** Writes events until the stream is closed or its reader is gone. */
  void serve(Exchange exchange, E heartbeat, Duration pause) {
    boolean protobuf = exchange.header("Accept").equals(Exchange.PROTOBUF);
    exchange
        .raw
        .getResponseHeaders()
        .set("Content-Type", protobuf ? Exchange.PROTOBUF : Exchange.JSON);
    try {
      exchange.raw.sendResponseHeaders(200, 0);
      while (true) {
        Optional<E> event =
            Objects.requireNonNullElse(
                queue.poll(pause.toMillis(), TimeUnit.MILLISECONDS), Optional.of(heartbeat));
        if (event.isEmpty()) {
          return;
        }
        RecordIo.write(
            exchange.raw.getResponseBody(),
            event.get() instanceof Message message
                ? protobuf ? message.toByteArray() : MessageJson.print(message).getBytes(UTF_8)
                : event.get().toString().getBytes(UTF_8));
      }
    } catch (IOException | InterruptedException _) {
      // The reader is gone.
    }
  }
}
