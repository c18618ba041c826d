package mtool.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.mesos.v1.scheduler.Protos.Call;

/**
 * Stands before a master, and goes dead at the first call of one type: before it, or just after.
 */
final class Tripwire implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final CountDownLatch tripped = new CountDownLatch(1);
  private final List<InputStream> replies = new CopyOnWriteArrayList<>();

  Tripwire(String master, String type, boolean delivered) throws IOException {
    server.setExecutor(threads);
    server.createContext(
        "/",
        exchange -> {
          byte[] body = exchange.getRequestBody().readAllBytes();
          boolean trips = body.length > 0 && Call.parseFrom(body).getType().name().equals(type);
          HttpResponse<InputStream> reply =
              trips && !delivered ? null : forward(master, exchange, body);
          if (trips) {
            tripped.countDown();
            return;
          }
          reply
              .headers()
              .firstValue("Mesos-Stream-Id")
              .ifPresent(id -> exchange.getResponseHeaders().set("Mesos-Stream-Id", id));
          exchange.sendResponseHeaders(reply.statusCode(), 0);
          byte[] buffer = new byte[8192];
          for (int length = reply.body().read(buffer);
              length >= 0;
              length = reply.body().read(buffer)) {
            exchange.getResponseBody().write(buffer, 0, length);
            exchange.getResponseBody().flush();
          }
          exchange.close();
        });
    server.start();
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  void awaitTrip() throws InterruptedException {
    assertThat(tripped.await(1, TimeUnit.MINUTES)).isTrue();
  }

  @Override
  public void close() throws IOException {
    server.stop(0);
    for (InputStream reply : replies) {
      reply.close();
    }
    threads.shutdownNow();
  }

  private HttpResponse<InputStream> forward(String master, HttpExchange exchange, byte[] body)
      throws IOException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://" + master + exchange.getRequestURI()))
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
    Stream.of("Content-Type", "Accept", "Mesos-Stream-Id")
        .filter(exchange.getRequestHeaders()::containsKey)
        .forEach(name -> request.header(name, exchange.getRequestHeaders().getFirst(name)));
    HttpResponse<InputStream> reply =
        TestCluster.HTTP
            .sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream())
            .join();
    replies.add(reply.body());
    return reply;
  }
}
