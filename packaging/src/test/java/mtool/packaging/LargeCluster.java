package mtool.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/** A master and an agent that claim many finished tasks, each shaped like a recorded one. */
final class LargeCluster implements AutoCloseable {
  final AtomicLong requests = new AtomicLong();
  final AtomicLong bytes = new AtomicLong();

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final String recorded =
      Files.readString(Installed.CHECKOUT.resolve("recordings/master/tasks-by-id-exit3.1.json"))
          .strip();
  private final ByteArrayOutputStream all = new ByteArrayOutputStream();

  /** Task 7 is app7.00000007-0000-11f0-8000-0242ac110002, of the 500 names. */
  LargeCluster(int tasks) throws IOException {
    try (Writer list = new OutputStreamWriter(new GZIPOutputStream(all), UTF_8)) {
      for (int i = 0; i < tasks; i++) {
        list.write((i == 0 ? "{\"tasks\":[" : ",") + task(i));
      }
      list.write("]}");
    }
    server.createContext("/", this::answer);
    server.start();
  }

  static String id(int number) {
    return "app%d.%08d-0000-11f0-8000-0242ac110002".formatted(number % 500, number);
  }

  /** For the CLI, with a small heap. */
  Map<String, String> environment() {
    return Map.of(
        "MESOS_MASTER",
        "127.0.0.1:" + server.getAddress().getPort(),
        "MTOOL_JAVA_OPTS",
        "-Xmx64m",
        "HOME",
        Installed.SCRATCH.toString());
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private String task(int number) {
    return recorded
        .substring("{\"tasks\":[".length(), recorded.length() - 2)
        .replace("exit3.1", id(number))
        .replace("exit3", "app" + number % 500)
        .replace("6ae2b43c", "%08d".formatted(number));
  }

  private void answer(HttpExchange exchange) throws IOException {
    String uri = exchange.getRequestURI().toString();
    Matcher byId = Pattern.compile("task_id=app\\d+\\.(\\d+)").matcher(uri);
    byte[] body =
        (switch (exchange.getRequestURI().getPath()) {
              case "/tasks" ->
                  "{\"tasks\":["
                      + (byId.find() ? task(Integer.parseInt(byId.group(1))) : "")
                      + "]}";
              case "/slaves" ->
                  Files.readString(
                          Installed.CHECKOUT.resolve("recordings/master/slaves-by-id.json"))
                      .replace(":5051", ":" + server.getAddress().getPort());
              case "/state" -> "{\"flags\":{\"work_dir\":\"/w\"}}";
              case "/files/browse" ->
                  "[{\"path\":\"stdout\",\"mode\":\"-\",\"size\":3},{\"path\":\"stderr\",\"mode\":\"-\"}]";
              default ->
                  uri.contains("offset=-1")
                      ? "{\"data\":\"\",\"offset\":3}"
                      : "{\"data\":\"hi\\n\",\"offset\":0}";
            })
            .getBytes(UTF_8);
    if (uri.startsWith("/tasks") && !uri.contains("task_id")) {
      exchange.getResponseHeaders().set("Content-Encoding", "gzip");
      body = all.toByteArray();
    }
    requests.incrementAndGet();
    bytes.addAndGet(body.length);
    exchange.sendResponseHeaders(200, body.length);
    exchange.getResponseBody().write(body);
    exchange.close();
  }
}
