package mtool.cli.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import mtool.cli.failure.Failure;
import mtool.cli.model.Entry;
import mtool.cli.model.MesosTime;
import mtool.cli.net.Json;

/** The contents of a record. It may come from anybody, so nothing in it is taken on trust. */
public final class RecordReader {
  static final String EVIDENCE = "evidence.json";
  static final String LISTING = "files.json";
  static final String FILES = "files/";

  private static final int MOST_ENTRIES = 20_000;

  /** We compress at the fastest level, which shrinks nothing more than about 230 times. */
  private static final int MOST_INFLATION = 300;

  private static final long ALWAYS_ALLOWED = 16 << 20;
  private static final int HELD_IN_MEMORY = 1 << 18;

  /** A file's bytes, once they have been checked. */
  private interface Bytes {
    void read(ByteBuffer into, long position) throws IOException;
  }

  private final String name;
  private final ZipFile zip;
  private final Map<String, Bytes> inflated = new HashMap<>();

  RecordReader(String name, Store.Zip opened) throws IOException {
    this.name = name;
    this.zip = opened.file();
    if (zip.size() > MOST_ENTRIES) {
      throw new IOException("it has more than " + MOST_ENTRIES + " entries");
    }
    double room = ALWAYS_ALLOWED + (double) MOST_INFLATION * opened.length();
    for (ZipEntry entry : zip.stream().toList()) {
      requireSafe(entry.getName().replaceFirst("/$", ""));
      room -= (double) entry.getSize();
    }
    if (room < 0) {
      throw new IOException("it would inflate to more than " + MOST_INFLATION + " times its size");
    }
  }

  /** Whether a path stays below the folder that it starts in, on any system. */
  public static boolean isSafe(String path) {
    return path.chars().noneMatch(c -> c == '\\' || c == 0)
        && Stream.of(path.split("/", -1))
            .noneMatch(part -> part.isEmpty() || part.equals(".") || part.equals(".."));
  }

  static Failure refusal(String name, Exception e) {
    String why =
        e instanceof JsonProcessingException
            ? "its JSON is damaged"
            : e instanceof ZipException
                ? "it is not a whole zip file: " + e.getMessage()
                : String.valueOf(e.getMessage());
    return new Failure.NotAFile("the record " + name + " cannot be used: " + why).because(e);
  }

  public JsonNode evidence() {
    try (InputStream in = stream(EVIDENCE)) {
      return new Json(in, UTF_8).tree();
    } catch (IOException e) {
      throw refusal(name, e);
    }
  }

  /** The sandbox's entries, each named by its path, and what was left out of its logs. */
  public record Listing(List<Entry> entries, Map<String, Long> leftOut) {}

  public Listing listing() {
    try (InputStream in = stream(LISTING)) {
      JsonNode json = new Json(in, UTF_8).tree();
      List<Entry> entries = new ArrayList<>();
      for (JsonNode each : json.path("entries")) {
        String path = requireSafe(each.path("path").asText());
        ZipEntry kept = zip.getEntry(FILES + path);
        long missing = Math.clamp(each.path("missing").asLong(), 0, Long.MAX_VALUE / 4);
        entries.add(
            new Entry(
                path,
                each.path("mode").asText(),
                kept == null ? each.path("size").asLong() : missing + kept.getSize(),
                MesosTime.of(each.path("mtime").asDouble()).orElse(Instant.EPOCH),
                each.path("owner").asText(),
                each.path("group").asText(),
                missing));
      }
      Map<String, Long> leftOut = new TreeMap<>();
      json.path("left_out").forEachEntry((path, bytes) -> leftOut.put(path, bytes.asLong()));
      return new Listing(entries, leftOut);
    } catch (IOException e) {
      throw refusal(name, e);
    }
  }

  public boolean holds(String path) {
    return zip.getEntry(FILES + path) != null;
  }

  /** Fills the buffer from a position among the bytes that were kept of a file. */
  public synchronized void read(String path, long position, ByteBuffer into) {
    try {
      Bytes bytes = inflated.get(path);
      if (bytes == null) {
        bytes = inflate(FILES + path);
        inflated.put(path, bytes);
      }
      bytes.read(into, position);
    } catch (IOException e) {
      throw refusal(name, e);
    }
  }

  RunRecord header(String key) throws IOException {
    try (InputStream in = stream(RunRecord.NAME)) {
      return RunRecord.read(key, in);
    }
  }

  private InputStream stream(String entry) throws IOException {
    ZipEntry found = zip.getEntry(entry);
    if (found == null || found.getSize() > ALWAYS_ALLOWED) {
      throw new IOException("it has no " + entry + " of a sane size");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    copyChecked(found, bytes);
    return new ByteArrayInputStream(bytes.toByteArray());
  }

  private Bytes inflate(String path) throws IOException {
    ZipEntry entry = zip.getEntry(path);
    if (entry.getSize() <= HELD_IN_MEMORY) {
      byte[] all = stream(path).readAllBytes();
      return (into, position) -> into.put(all, (int) position, into.remaining());
    }
    // It has no name from now on, and is closed when this reader is no longer used.
    FileChannel spool =
        FileChannel.open(
            Files.createTempFile("mtool-", ".log"),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
    copyChecked(entry, Channels.newOutputStream(spool));
    return spool::read;
  }

  /** ZipFile checks neither the size nor the checksum that an entry claims. */
  private void copyChecked(ZipEntry entry, OutputStream out) throws IOException {
    long size = 0;
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      for (byte[] bytes = in.readNBytes(1 << 16);
          bytes.length > 0 && size <= entry.getSize();
          bytes = in.readNBytes(1 << 16)) {
        out.write(bytes);
        size += bytes.length;
      }
      if (size != entry.getSize() || in.getChecksum().getValue() != entry.getCrc()) {
        throw new IOException(entry.getName() + " is damaged");
      }
    }
  }

  private static String requireSafe(String path) throws IOException {
    if (!isSafe(path)) {
      throw new IOException("the name '" + path + "' leads out of it");
    }
    return path;
  }
}
