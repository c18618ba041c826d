package mtool.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Serves a folder as the bucket "logs", for reading, and counts the requests. */
final class FolderBucket implements AutoCloseable {
  private static final int PAGE = 1000;

  final AtomicInteger requests = new AtomicInteger();
  private final Path folder;
  private final NavigableSet<String> keys;
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

  FolderBucket(Path folder) throws IOException {
    this.folder = folder;
    try (Stream<Path> files = Files.walk(folder)) {
      keys =
          files
              .filter(Files::isRegularFile)
              .map(file -> folder.relativize(file).toString())
              .collect(Collectors.toCollection(TreeSet::new));
    }
    server.createContext("/logs", this::answer);
    server.start();
  }

  Map<String, String> environment() {
    return S3Server.environment(server.getAddress().getPort(), "MTOOL_ARCHIVE", "s3://logs");
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void answer(HttpExchange exchange) throws IOException {
    requests.incrementAndGet();
    try (exchange) {
      String key = exchange.getRequestURI().getPath().replaceFirst("/logs/?", "");
      if (!key.isEmpty() && !keys.contains(key)) {
        exchange.sendResponseHeaders(404, -1);
        return;
      }
      byte[] body =
          key.isEmpty()
              ? list(LargeCluster.queryOf(exchange)).getBytes(UTF_8)
              : Files.readAllBytes(folder.resolve(key));
      String range = exchange.getRequestHeaders().getFirst("Range");
      int length =
          range == null
              ? body.length
              : Math.min(body.length, Integer.parseInt(range.replace("bytes=0-", "")) + 1);
      exchange.sendResponseHeaders(range == null ? 200 : 206, length);
      exchange.getResponseBody().write(body, 0, length);
    }
  }

  private String list(Map<String, String> query) {
    String prefix = query.getOrDefault("prefix", "");
    String after = query.getOrDefault("continuation-token", query.getOrDefault("start-after", ""));
    List<String> page =
        keys.tailSet(after.compareTo(prefix) > 0 ? after : prefix, false).stream()
            .takeWhile(key -> key.startsWith(prefix))
            .filter(key -> !query.containsKey("delimiter") || key.indexOf('/', prefix.length()) < 0)
            .limit(PAGE)
            .toList();
    return "<ListBucketResult>"
        + (page.size() < PAGE
            ? ""
            : "<NextContinuationToken>" + page.getLast() + "</NextContinuationToken>")
        + page.stream()
            .map(key -> "<Contents><Key>" + key + "</Key></Contents>")
            .collect(Collectors.joining())
        + "</ListBucketResult>";
  }
}
