package mtool.cli.archive;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/**
 * A folder or a bucket, as files by key. A key has slashes, and a file is seen whole or not at all.
 */
interface Store {
  /**
   * The keys that start with a prefix and sort after another key, in order. They are fetched as
   * needed.
   */
  Stream<String> keys(String prefix, String after);

  /** The keys that have no slash. */
  List<String> topKeys();

  /** Up to that many of a file's first bytes, or nothing if there is no such file. */
  Optional<byte[]> start(String key, int length);

  /** An open file and its true length, which its entries' claims cannot change. */
  record Zip(ZipFile file, long length) {}

  Zip open(String key) throws IOException;

  /** A new file, for its owner alone, that can be given to {@link #put}. */
  Path newDraft();

  /** Returns false, and changes nothing, if the key is taken. */
  boolean put(String key, Path draft);

  void putEmpty(String key);

  void delete(String key);

  /** Removes the drafts that a writer who was killed has left behind. */
  default void removeDraftsBefore(Instant time) {}
}
