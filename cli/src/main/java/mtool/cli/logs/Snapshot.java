package mtool.cli.logs;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import mtool.cli.failure.Background;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.sandbox.Entry;
import mtool.cli.sandbox.FileReader;
import mtool.cli.sandbox.Missing;
import mtool.cli.sandbox.RemotePath;
import mtool.cli.sandbox.Sandbox;

/** A log and its rotated files, with their sizes when it was opened. */
public final class Snapshot {
  /** Read with the size, since most logs are no larger and then need no further round trip. */
  private static final int FIRST_READ = 16_384;

  final RemotePath file;
  final boolean settled;

  /** Whether the file lies in a folder that can be listed. A daemon's log does not. */
  final boolean rotates;

  /** The entries beside it whose names start with its own. */
  final List<Entry> related;

  final NavigableMap<Integer, Long> sizes = new TreeMap<>();

  private long keptStart;
  private byte[] kept = new byte[0];

  private Snapshot(
      RemotePath file, boolean settled, boolean rotates, List<Entry> related, long size) {
    this.file = file;
    this.settled = settled;
    this.rotates = rotates;
    this.related = related;
    rotated(related).forEach((part, entry) -> sizes.put(part, entry.size()));
    sizes.put(0, size);
  }

  /** A master's or an agent's own log. */
  public static Snapshot ofDaemonLog(RemotePath file) {
    return new Snapshot(file, false, false, List.of(), file.size());
  }

  /** Any file of a sandbox. It is looked at before it is read, since it could be a FIFO. */
  public static Snapshot ofFile(Sandbox sandbox, String path) {
    RemotePath file = sandbox.resolve(path);
    List<Entry> related =
        file.equals(sandbox.folder())
            ? List.of()
            : file.parent().list(name -> name.startsWith(file.name()));
    Entry entry =
        related.stream()
            .filter(other -> other.name().equals(file.name()))
            .findAny()
            .orElseThrow(() -> new Missing(file.server().name() + " has no '" + path + "'"));
    if (!entry.isFile()) {
      throw new Failure(
          Exit.NO_FILE,
          "'"
              + path
              + "' is "
              + (entry.isFolder()
                  ? "a folder; 'mtool ls' lists it"
                  : "not a regular file, and reading it could hang the agent"));
    }
    return new Snapshot(file, sandbox.settled(), true, related, entry.size());
  }

  /**
   * Opens stdout, stderr or both with requests side by side. One of the two may be missing.
   *
   * @param likelyEnd for a tail, a guess at each file's size, or else 0. A wrong one costs time
   *     only.
   */
  public static List<Snapshot> ofStreams(
      Sandbox sandbox,
      List<String> names,
      ToLongFunction<String> likelyEnd,
      Consumer<Missing> oneMissing) {
    Background<List<Entry>> listing =
        Background.start(() -> sandbox.folder().list(name -> name.startsWith("std")));
    List<Background<Snapshot>> opening = new ArrayList<>();
    for (String name : names) {
      RemotePath file = sandbox.folder().resolve(name);
      long start = Math.max(0, likelyEnd.applyAsLong(name) - FIRST_READ);
      Background<byte[]> first = Background.start(() -> file.read(start, FIRST_READ));
      opening.add(
          Background.start(
              () -> {
                long size = file.size();
                Snapshot log =
                    new Snapshot(file, sandbox.settled(), true, related(listing, name), size);
                log.keptStart = start;
                log.kept = first.get();
                return log;
              }));
    }
    List<Snapshot> opened = new ArrayList<>();
    Missing missing = null;
    for (Background<Snapshot> snapshot : opening) {
      try {
        opened.add(snapshot.get());
      } catch (Missing e) {
        missing = e;
      }
    }
    if (missing != null && opened.isEmpty()) {
      throw missing;
    } else if (missing != null) {
      oneMissing.accept(missing);
    }
    return opened;
  }

  public String name() {
    return file.name();
  }

  RemotePath part(int part) {
    return part == 0 ? file : new RemotePath(file.server(), file.path() + "." + part);
  }

  long size(int part) {
    return sizes.getOrDefault(part, 0L);
  }

  Position start() {
    return new Position(sizes.lastKey(), 0);
  }

  public Position end() {
    return new Position(0, size(0));
  }

  /** The bytes from the start of the oldest file to a position. */
  long distance(Position position) {
    long distance = position.offset();
    for (long size : sizes.tailMap(position.part(), false).values()) {
      distance += size;
    }
    return distance;
  }

  /** Reads a stretch of one file. The last short one is kept, for the cursor to start with. */
  byte[] read(int part, long offset, int length) {
    if (part == 0 && offset >= keptStart && offset + length <= keptStart + kept.length) {
      return Arrays.copyOfRange(
          kept, (int) (offset - keptStart), (int) (offset - keptStart) + length);
    }
    byte[] bytes = part(part).readFully(offset, length);
    if (part == 0 && length <= RemotePath.CHUNK) {
      keptStart = offset;
      kept = bytes;
    }
    return bytes;
  }

  /** Gives a reader what has been read at its position already, or at least a stretch to know. */
  void prime(FileReader reader, int part, long end) {
    long offset = reader.offset();
    boolean covered =
        part == 0 && offset <= keptStart + kept.length && (keptStart == 0 || offset > keptStart);
    if (covered) {
      reader.prime(keptStart, kept, end);
    } else if (offset > 0) {
      long start = Math.max(0, offset - FileReader.OVERLAP);
      reader.prime(
          start, part(part).readFully(start, (int) Math.min(RemotePath.CHUNK, end - start)), end);
    }
    kept = new byte[0];
    keptStart = 0;
  }

  /**
   * The regular files, other than empty ones, among the entries that are named like this log's
   * rotated ones.
   */
  NavigableMap<Integer, Entry> rotated(List<Entry> entries) {
    NavigableMap<Integer, Entry> rotated = new TreeMap<>();
    String prefix = file.name() + ".";
    for (Entry entry : entries) {
      if (entry.isFile()
          && entry.size() > 0
          && entry.name().startsWith(prefix)
          && entry.name().substring(prefix.length()).matches("[1-9]\\d{0,3}")) {
        rotated.put(Integer.parseInt(entry.name().substring(prefix.length())), entry);
      }
    }
    return rotated;
  }

  private static List<Entry> related(Background<List<Entry>> listing, String name) {
    try {
      return listing.get().stream().filter(entry -> entry.name().startsWith(name)).toList();
    } catch (Missing _) {
      return List.of();
    }
  }
}
