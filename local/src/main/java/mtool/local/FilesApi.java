package mtool.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The {@code /files} endpoints, with the quirks of Mesos's. */
final class FilesApi {
  private static final int CHUNK = 65_536;

  private FilesApi() {}

  static void handle(Exchange exchange, Map<String, Path> attached) throws IOException {
    String route = exchange.route();
    if (!Set.of("/files/read", "/files/browse", "/files/download").contains(route)) {
      throw Exchange.noRoute();
    }
    String path = exchange.query("path");
    if (path == null || path.isEmpty()) {
      throw new Exchange.Refusal(400, "Expecting 'path=value' in query.\n");
    }
    Path file = resolve(path, attached);
    if (file == null) {
      throw route.equals("/files/download") ? Exchange.noRoute() : new Exchange.Refusal(404, "");
    } else if (route.equals("/files/browse")) {
      exchange.json(browse(path, file));
    } else if (Files.isDirectory(file)) {
      throw new Exchange.Refusal(
          400, "Cannot " + route.substring("/files/".length()) + " a directory.\n");
    } else if (route.equals("/files/read")) {
      exchange.send(
          200,
          Exchange.JSON,
          read(file, exchange.number("offset", -1), exchange.number("length", -1)));
    } else {
      long size = Files.size(file);
      exchange.raw.getResponseHeaders().set("Content-Type", "application/octet-stream");
      exchange.raw.sendResponseHeaders(200, size == 0 ? -1 : size);
      Files.copy(file, exchange.raw.getResponseBody());
    }
  }

  private static @Nullable Path resolve(String path, Map<String, Path> attached)
      throws IOException {
    for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
      Path root = attached.get(path.substring(0, end));
      if (root != null) {
        Path file = Path.of(root + path.substring(end));
        if (!Files.exists(file)) {
          return null;
        }
        if (!file.toRealPath().startsWith(root.toRealPath())) {
          throw new Exchange.Refusal(400, "'" + file + "' is inaccessible.\n");
        }
        return file;
      }
    }
    return null;
  }

  /** The bytes go into the JSON string as they are, so the reply need not be valid UTF-8. */
  private static byte[] read(Path file, long offset, long length) throws IOException {
    if (offset < -1 || length < -1) {
      throw new Exchange.Refusal(
          400,
          "Negative "
              + (offset < -1 ? "offset provided: " + offset : "length provided: " + length)
              + ".\n");
    }
    StringBuilder reply = new StringBuilder("{\"data\":\"");
    if (offset >= 0) {
      ByteBuffer data = ByteBuffer.allocate((int) (length < 0 ? CHUNK : Math.min(length, CHUNK)));
      try (FileChannel channel = FileChannel.open(file)) {
        channel.read(data, offset);
      }
      reply.append(
          com.fasterxml.jackson.core.io.JsonStringEncoder.getInstance()
              .quoteAsString(new String(data.array(), 0, data.position(), ISO_8859_1)));
    }
    return reply
        .append("\",\"offset\":")
        .append(offset < 0 ? Files.size(file) : offset)
        .append('}')
        .toString()
        .getBytes(ISO_8859_1);
  }

  /** A link is shown as its target, and a broken one not at all. */
  private static JsonNode browse(String path, Path folder) throws IOException {
    ArrayNode json = TaskViews.JSON.createArrayNode();
    if (!Files.isDirectory(folder)) {
      return json;
    }
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.filter(Files::exists).sorted().toList()) {
        PosixFileAttributes stat = Files.readAttributes(entry, PosixFileAttributes.class);
        char type = "?pc?d?b?-?l?s".charAt((Integer) Files.getAttribute(entry, "unix:mode") >> 12);
        json.addObject()
            .put("gid", stat.group().getName())
            .put("mode", type + PosixFilePermissions.toString(stat.permissions()))
            .put("mtime", (double) stat.lastModifiedTime().to(TimeUnit.SECONDS))
            .put("nlink", (Integer) Files.getAttribute(entry, "unix:nlink"))
            .put("path", path.replaceFirst("/$", "") + "/" + entry.getFileName())
            .put("size", stat.size())
            .put("uid", stat.owner().getName());
      }
    }
    return json;
  }
}
