package mtool.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.zip.GZIPOutputStream;
import mtool.common.MessageJson;
import mtool.common.RecordIo;
import org.jspecify.annotations.Nullable;

/** One HTTP request and its reply, in Mesos's manner. */
final class Exchange {
  static final String JSON = "application/json";
  static final String PROTOBUF = "application/x-protobuf";

  private static final int GZIP_FROM = 1024;

  /** Ends a request with a status and a plain-text body. */
  static final class Refusal extends RuntimeException {
    final int status;

    Refusal(int status, String body) {
      super(body);
      this.status = status;
    }
  }

  /** Answers requests. */
  interface Handler {
    void handle(Exchange exchange) throws IOException;
  }

  final HttpExchange raw;

  private Exchange(HttpExchange raw) {
    this.raw = raw;
  }

  static HttpServer serve(int port, Handler handler) throws IOException {
    // Without this, every small reply waits 40 ms for a delayed ACK.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1024);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext(
        "/",
        raw -> {
          try (raw) {
            Exchange exchange = new Exchange(raw);
            try {
              exchange.requireLoopbackHost();
              handler.handle(exchange);
            } catch (Refusal refusal) {
              exchange.send(
                  refusal.status,
                  "text/plain; charset=utf-8",
                  String.valueOf(refusal.getMessage()).getBytes(UTF_8));
            }
          }
        });
    server.start();
    return server;
  }

  static Refusal noRoute() {
    return new Refusal(404, "404 Not Found.");
  }

  /** The path, less the prefix under which a daemon also serves its routes. */
  String route() {
    return raw.getRequestURI().getPath().replaceFirst("^/(master|slave\\(1\\))(?=/)", "");
  }

  @Nullable String query(String name) {
    for (String pair :
        Objects.requireNonNullElse(raw.getRequestURI().getRawQuery(), "").split("&", -1)) {
      if (pair.startsWith(name + "=")) {
        return URLDecoder.decode(pair.substring(name.length() + 1), UTF_8);
      }
    }
    return null;
  }

  long number(String name, long unset) {
    String text = query(name);
    try {
      return text == null ? unset : Long.parseLong(text);
    } catch (NumberFormatException _) {
      throw new Refusal(400, "Failed to parse " + name + ".\n");
    }
  }

  String header(String name) {
    return Objects.requireNonNullElse(raw.getRequestHeaders().getFirst(name), "");
  }

  /** Reads the body of a v1 API call. */
  <B extends Message.Builder> B call(B builder) throws IOException {
    if (!raw.getRequestMethod().equals("POST")) {
      throw new Refusal(
          405, "Expecting one of { 'POST' }, but received '" + raw.getRequestMethod() + "'");
    }
    byte[] body = raw.getRequestBody().readNBytes(2 * RecordIo.LIMIT);
    try {
      switch (header("Content-Type")) {
        case PROTOBUF -> builder.mergeFrom(body);
        case JSON -> MessageJson.merge(new String(body, UTF_8), builder);
        default ->
            throw new Refusal(415, "Expecting 'Content-Type' of " + JSON + " or " + PROTOBUF);
      }
    } catch (InvalidProtocolBufferException | com.google.protobuf.UninitializedMessageException e) {
      throw new Refusal(400, "Failed to parse body into Call protobuf: " + e.getMessage());
    }
    if (!builder.isInitialized()) {
      throw new Refusal(400, "Not initialized: " + builder.getInitializationErrorString());
    }
    return builder;
  }

  /** Reads the body of a call of the operator API. */
  JsonNode operatorCall() throws IOException {
    if (!header("Content-Type").equals(JSON)) {
      throw new Refusal(501, "mtool local supports this API only in JSON");
    }
    return TaskViews.JSON.readTree(raw.getRequestBody());
  }

  void accepted() throws IOException {
    raw.sendResponseHeaders(202, -1);
  }

  void json(JsonNode body) throws IOException {
    send(200, JSON, body.toString().getBytes(UTF_8));
  }

  void send(int status, String type, byte[] body) throws IOException {
    byte[] sent = body;
    if (body.length >= GZIP_FROM && header("Accept-Encoding").contains("gzip")) {
      ByteArrayOutputStream packed = new ByteArrayOutputStream();
      try (OutputStream gzip = new GZIPOutputStream(packed)) {
        gzip.write(body);
      }
      sent = packed.toByteArray();
      raw.getResponseHeaders().set("Content-Encoding", "gzip");
    }
    raw.getResponseHeaders().set("Content-Type", type);
    raw.sendResponseHeaders(status, sent.length == 0 ? -1 : sent.length);
    raw.getResponseBody().write(sent);
  }

  /** This server runs commands, so a web page that points its own name at loopback is refused. */
  private void requireLoopbackHost() {
    if (!header("Host").matches("(localhost|127\\.[0-9.]+|\\[::1])?(:\\d+)?")) {
      throw new Refusal(403, "mtool local answers only to localhost and 127.0.0.1");
    }
  }
}
