package mtool.cli.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import mtool.cli.failure.Background;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.net.Json;
import mtool.cli.net.Reply;
import mtool.cli.net.Request;
import mtool.cli.net.Server;
import mtool.cli.net.StatusFailure;

/**
 * A file or folder under a server's {@code /files}. Reading a FIFO hangs an agent, so read only
 * stdout, stderr, a daemon's log, or what {@link #list} shows as a file.
 */
public record RemotePath(Server server, String path) {
  /** The most that Mesos gives for one read. */
  public static final int CHUNK = 65_536;

  private static final int MOST_ENTRIES = 100_000;

  /** Takes a download as it arrives. */
  public interface Receiver {
    void receive(byte[] bytes, int length);
  }

  public RemotePath resolve(String relative) {
    return relative.isEmpty() ? this : new RemotePath(server, path + "/" + relative);
  }

  public RemotePath parent() {
    return new RemotePath(server, path.substring(0, Math.max(0, path.lastIndexOf('/'))));
  }

  public String name() {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  public long size() {
    return readReply(request("/files/read").with("offset", -1)).path("offset").asLong();
  }

  /** Up to {@code length} bytes. There are none at or past the end. */
  public byte[] read(long offset, int length) {
    byte[] data =
        readReply(request("/files/read").with("offset", offset).with("length", length))
            .path("data")
            .asText()
            .getBytes(ISO_8859_1);
    return data.length > length ? Arrays.copyOf(data, length) : data;
  }

  /** Like {@link #read}, but of any length, and short only at the end of the file. */
  public byte[] readFully(long offset, int length) {
    List<Background<byte[]>> rest = new ArrayList<>();
    for (int at = CHUNK; at < length; at += CHUNK) {
      int from = at;
      rest.add(Background.start(() -> readFully(offset + from, Math.min(CHUNK, length - from))));
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    for (int wanted = Math.min(length, CHUNK); all.size() < wanted; ) {
      byte[] data = read(offset + all.size(), wanted - all.size());
      if (data.length == 0) {
        return all.toByteArray();
      }
      all.writeBytes(data);
    }
    for (int i = 0; i < rest.size() && all.size() == (i + 1) * CHUNK; i++) {
      all.writeBytes(rest.get(i).get());
    }
    return all.toByteArray();
  }

  /** The whole file at full speed. A file that shrinks meanwhile hangs the agent for good. */
  public void download(Receiver receiver) {
    send(
        request("/files/download").once(),
        reply -> {
          byte[] buffer = new byte[4 * CHUNK];
          for (int length = reply.body().read(buffer);
              length >= 0;
              length = reply.body().read(buffer)) {
            receiver.receive(buffer, length);
          }
          return true;
        });
  }

  public List<Entry> list() {
    return list(_ -> true);
  }

  public List<Entry> list(Predicate<String> wantedName) {
    return send(
        request("/files/browse"),
        reply -> {
          List<Entry> entries = new ArrayList<>();
          Json json = Json.of(reply);
          json.elements(
              _ -> {
                JsonNode entry = json.tree();
                String listed = entry.path("path").asText();
                String name = listed.substring(listed.lastIndexOf('/') + 1);
                if (wantedName.test(name)) {
                  entries.add(
                      new Entry(
                          name,
                          entry.path("mode").asText().intern(),
                          entry.path("size").asLong(),
                          entry.path("mtime").asDouble(),
                          entry.path("uid").asText().intern(),
                          entry.path("gid").asText().intern(),
                          entry.path("nlink").asLong()));
                }
                if (entries.size() > MOST_ENTRIES) {
                  throw new Failure(
                      Exit.OTHER,
                      name()
                          + " has more than "
                          + MOST_ENTRIES
                          + " entries, which is the limit; name a file in it");
                }
              });
          return entries;
        });
  }

  /** What the parent folder says of this path. */
  public Entry stat() {
    List<Entry> found = parent().list(name()::equals);
    if (found.isEmpty()) {
      throw missing();
    }
    return found.getFirst();
  }

  private JsonNode readReply(Request request) {
    // "data" holds the file's raw bytes, which need not be UTF-8. Latin-1 gives them back exactly.
    return send(
        request,
        reply -> {
          Json json = new Json(reply.body(), ISO_8859_1);
          JsonNode read = json.tree();
          json.expect(read.has("offset"), "an offset");
          return read;
        });
  }

  private Request request(String route) {
    return Request.get(route).with("path", path);
  }

  private <T> T send(Request request, Reply.Reader<T> reader) {
    try {
      return server.sendEitherSpelling(request, reader);
    } catch (StatusFailure failure) {
      if (failure.status == 404) {
        throw missing();
      } else if (failure.status == 400 && failure.body.contains("is inaccessible")) {
        throw new Failure(
            Exit.NO_FILE,
            "'"
                + name()
                + "' leads out of the sandbox by a link, so "
                + server.name()
                + " does not serve it");
      }
      throw failure;
    }
  }

  private Missing missing() {
    return new Missing(server.name() + " has no '" + name() + "'");
  }
}
