package mtool.cli.archive;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import mtool.cli.config.FileModes;
import mtool.cli.failure.Failure;

/** Files in a folder, for their owner alone. */
record FolderStore(Path root) implements Store {
  private static final String DRAFT = "\\.mtool-\\d+\\.part";

  @Override
  public Stream<String> keys(String prefix, String after) {
    return walk(prefix.substring(0, prefix.lastIndexOf('/') + 1), prefix, after);
  }

  @Override
  public List<String> topKeys() {
    return names("").filter(name -> Files.isRegularFile(root.resolve(name))).toList();
  }

  @Override
  public Optional<byte[]> start(String key, int length) {
    if (!Files.isRegularFile(root.resolve(key))) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(root.resolve(key))) {
      return Optional.of(in.readNBytes(length));
    } catch (IOException e) {
      throw new Failure.NotAFile("cannot read " + root.resolve(key) + ": " + Failure.reason(e))
          .because(e);
    }
  }

  @Override
  public Zip open(String key) throws IOException {
    return new Zip(new ZipFile(root.resolve(key).toFile()), Files.size(root.resolve(key)));
  }

  @Override
  public Path newDraft() {
    try {
      Files.createDirectories(root, FileModes.of("rwx------"));
      return Files.createTempFile(root, ".mtool-", ".part");
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  @Override
  public boolean put(String key, Path draft) {
    try {
      Files.move(draft, withFolder(key));
      return true;
    } catch (FileAlreadyExistsException e) {
      if (!Files.isRegularFile(root.resolve(key))) {
        throw unwritable(e);
      }
      return false;
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  @Override
  public void putEmpty(String key) {
    try {
      Files.newByteChannel(
              withFolder(key),
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              FileModes.of("rw-------"))
          .close();
    } catch (IOException e) {
      throw unwritable(e);
    }
  }

  @Override
  public void delete(String key) {
    try {
      Files.deleteIfExists(root.resolve(key));
    } catch (IOException e) {
      throw unwritable(e);
    }
    // Only an empty folder can be deleted this way.
    Path folder = root.resolve(key).getParent();
    while (folder != null && !folder.equals(root) && folder.toFile().delete()) {
      folder = folder.getParent();
    }
  }

  @Override
  public void removeDraftsBefore(Instant time) {
    names("")
        .filter(
            name ->
                name.matches(DRAFT)
                    && root.resolve(name).toFile().lastModified() < time.toEpochMilli())
        .forEach(this::delete);
  }

  private Stream<String> walk(String folder, String prefix, String after) {
    return names(folder)
        .map(name -> folder + name)
        .filter(
            key ->
                key.startsWith(prefix) && (key.compareTo(after) > 0 || after.startsWith(key + "/")))
        .flatMap(
            key ->
                Files.isDirectory(root.resolve(key), LinkOption.NOFOLLOW_LINKS)
                    ? walk(key + "/", prefix, after)
                    : Stream.of(key));
  }

  private Stream<String> names(String folder) {
    try (Stream<Path> files = Files.list(root.resolve(folder))) {
      return files.map(file -> String.valueOf(file.getFileName())).sorted().toList().stream();
    } catch (NoSuchFileException | NotDirectoryException _) {
      return Stream.empty();
    } catch (IOException e) {
      throw new Failure.Other("cannot read " + root.resolve(folder) + ": " + Failure.reason(e))
          .because(e);
    }
  }

  private Path withFolder(String key) throws IOException {
    Files.createDirectories(
        requireNonNull(root.resolve(key).getParent()), FileModes.of("rwx------"));
    return root.resolve(key);
  }

  private Failure unwritable(IOException e) {
    return new Failure.Other("cannot write to " + root + ": " + Failure.reason(e)).because(e);
  }
}
