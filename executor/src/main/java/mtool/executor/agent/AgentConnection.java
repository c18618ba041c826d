package mtool.executor.agent;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentLengthStrategy;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.impl.DefaultContentLengthStrategy;
import org.apache.hc.core5.http.impl.io.ChunkedInputStream;
import org.apache.hc.core5.http.impl.io.ContentLengthInputStream;
import org.apache.hc.core5.http.impl.io.DefaultHttpResponseParser;
import org.apache.hc.core5.http.impl.io.SessionInputBufferImpl;
import org.apache.mesos.v1.executor.Protos.Call;
import org.jspecify.annotations.Nullable;

/**
 * One kept-alive HTTP connection to the agent. It uses HttpCore's parsers without the client around
 * them, which is most of what a launch would wait for. It has no timeouts: the lifecycle closes a
 * connection that does not answer.
 */
final class AgentConnection implements Closeable {
  private static final int BUFFER = 4096;

  /** A reply. Its body must be read to the end before the next call. */
  record Reply(int status, InputStream body) {
    String describe() throws IOException {
      return "HTTP " + status + " " + new String(body.readNBytes(300), UTF_8).strip();
    }
  }

  private record Streams(InputStream in, OutputStream out) {}

  private final AgentAddress address;
  private final SessionInputBufferImpl buffer = new SessionInputBufferImpl(BUFFER, BUFFER);
  private @Nullable Closeable socket;
  private @Nullable Streams streams;
  private boolean closed;

  AgentConnection(AgentAddress address) {
    this.address = address;
  }

  Reply post(Call call) throws IOException {
    if (streams == null) {
      streams = connect();
    }
    byte[] body = call.toByteArray();
    ByteArrayOutputStream request = new ByteArrayOutputStream();
    request.writeBytes(
        ("POST "
                + address.path()
                + " HTTP/1.1\r\nHost: "
                + address.authority()
                + "\r\n"
                + "Content-Type: application/x-protobuf\r\n"
                + "Accept: application/x-protobuf\r\n"
                + "Connection: keep-alive\r\n"
                + (address.token() == null
                    ? ""
                    : "Authorization: Bearer " + address.token() + "\r\n")
                + "Content-Length: "
                + body.length
                + "\r\n\r\n")
            .getBytes(ISO_8859_1));
    request.writeBytes(body);
    request.writeTo(streams.out());
    streams.out().flush();
    try {
      ClassicHttpResponse response = new DefaultHttpResponseParser().parse(buffer, streams.in());
      if (response == null) {
        throw new EOFException("the agent closed the connection");
      }
      long length = DefaultContentLengthStrategy.INSTANCE.determineLength(response);
      return new Reply(
          response.getCode(),
          length == ContentLengthStrategy.CHUNKED
              ? new ChunkedInputStream(buffer, streams.in())
              : new ContentLengthInputStream(buffer, streams.in(), Math.max(0, length)));
    } catch (HttpException e) {
      throw new IOException("the agent's reply is not HTTP: " + e.getMessage(), e);
    }
  }

  /** May be called from any thread, and ends a call that is under way. */
  @Override
  public synchronized void close() {
    closed = true;
    try {
      if (socket != null) {
        socket.close();
      }
    } catch (IOException _) {
      // The descriptor is released all the same.
    }
  }

  private Streams connect() throws IOException {
    if (address.domainSocket() != null) {
      SocketChannel channel = hold(SocketChannel.open(StandardProtocolFamily.UNIX));
      channel.connect(UnixDomainSocketAddress.of(address.domainSocket()));
      return new Streams(Channels.newInputStream(channel), Channels.newOutputStream(channel));
    }
    int colon = address.authority().lastIndexOf(':');
    String host = address.authority().substring(0, colon);
    int port = Integer.parseInt(address.authority().substring(colon + 1));
    Socket plain = hold(new Socket(Proxy.NO_PROXY));
    plain.setTcpNoDelay(true);
    plain.connect(new InetSocketAddress(host, port));
    Socket connected =
        address.tls() == null ? plain : AgentTls.wrap(plain, host, port, address.tls());
    return new Streams(connected.getInputStream(), connected.getOutputStream());
  }

  private synchronized <T extends Closeable> T hold(T opened) throws IOException {
    socket = opened;
    if (closed) {
      opened.close();
    }
    return opened;
  }
}
