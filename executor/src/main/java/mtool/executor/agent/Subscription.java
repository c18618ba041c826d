package mtool.executor.agent;

import com.google.protobuf.InvalidProtocolBufferException;
import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiConsumer;
import mtool.common.RecordIo;
import mtool.executor.core.Input;
import org.apache.mesos.v1.executor.Protos.Call;
import org.apache.mesos.v1.executor.Protos.Event;
import org.jspecify.annotations.Nullable;

/**
 * One attempt to subscribe, and the updates sent under it. Closing it closes both connections, so
 * that no old update can overtake what the next SUBSCRIBE carries.
 */
public final class Subscription implements Closeable {
  private final AgentAddress address;
  private final BiConsumer<Subscription, Input> listener;
  private final AgentConnection events;
  private final BlockingQueue<Call> updates = new LinkedBlockingQueue<>();
  private volatile AgentConnection calls;
  private volatile boolean closed;
  private @Nullable Thread sender;

  /** The listener is called on this subscription's own threads. */
  public Subscription(AgentAddress address, BiConsumer<Subscription, Input> listener) {
    this.address = address;
    this.listener = listener;
    this.events = new AgentConnection(address);
    this.calls = new AgentConnection(address);
  }

  public void start(Call subscribe) {
    Thread.ofPlatform()
        .name("events")
        .daemon()
        .start(
            () -> {
              try (events) {
                listener.accept(this, listen(subscribe));
              }
            });
  }

  public void send(Call update) {
    if (sender == null) {
      sender = Thread.ofPlatform().name("updates").daemon().start(this::sendAll);
    }
    updates.add(update);
  }

  @Override
  public void close() {
    closed = true;
    events.close();
    calls.close();
    if (sender != null) {
      sender.interrupt();
    }
  }

  private Input.Disconnected listen(Call subscribe) {
    try {
      AgentConnection.Reply reply = events.post(subscribe);
      if (reply.status() != 200) {
        // A starting agent answers 404 until its routes exist, and 503 until it has recovered.
        boolean refused = reply.status() / 100 == 4 && reply.status() != 404;
        return new Input.Disconnected(
            refused ? Input.Loss.REFUSED : Input.Loss.BROKEN,
            address + " answered " + reply.describe());
      }
      for (byte[] frame = RecordIo.read(reply.body());
          frame != null;
          frame = RecordIo.read(reply.body())) {
        // Checking for required fields would build all of protobuf's descriptors, which is slow.
        listener.accept(this, new Input.FromAgent(Event.parser().parsePartialFrom(frame)));
      }
      return new Input.Disconnected(Input.Loss.BROKEN, address + " ended the event stream");
    } catch (RecordIo.BadFrameException | InvalidProtocolBufferException e) {
      return new Input.Disconnected(
          Input.Loss.UNREADABLE, address + " sent an unreadable event: " + e.getMessage());
    } catch (IOException e) {
      return new Input.Disconnected(Input.Loss.BROKEN, address + ": " + e.getMessage());
    }
  }

  private void sendAll() {
    try {
      while (!closed) {
        Call update = updates.take();
        // A kept-alive connection may have been closed while idle. Past that, the lifecycle
        // resends.
        if (!post(update) && !closed) {
          post(update);
        }
      }
    } catch (InterruptedException _) {
      // Closed.
    } finally {
      calls.close();
    }
  }

  private boolean post(Call update) {
    try {
      AgentConnection.Reply reply = calls.post(update);
      if (reply.status() / 100 == 4) {
        listener.accept(this, new Input.UpdateRefused(reply.describe()));
      }
      reply.body().close();
      return true;
    } catch (IOException _) {
      calls.close();
      calls = new AgentConnection(address);
      return false;
    }
  }
}
