package mtool.packaging;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** Writes a .tar or a .tar.gz that belongs to root and that anybody can read. */
final class Tarball implements Closeable {
  private final TarArchiveOutputStream tar;
  private final Set<String> folders = new HashSet<>();

  Tarball(Path file) throws IOException {
    OutputStream out = Files.newOutputStream(file);
    tar =
        new TarArchiveOutputStream(
            file.toString().endsWith(".gz")
                ? new GZIPOutputStream(out, 1 << 16)
                : new BufferedOutputStream(out, 1 << 16));
    tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_GNU);
  }

  /** Adds a file, or all the files under a folder. Times are kept: the AOT cache checks them. */
  Tarball add(Path from, String name) throws IOException {
    for (Path file : Tree.walk(from)) {
      if (!Files.isDirectory(file)) {
        TarArchiveEntry entry =
            new TarArchiveEntry(file.equals(from) ? name : name + "/" + from.relativize(file));
        entry.setSize(Files.size(file));
        entry.setModTime(Files.getLastModifiedTime(file));
        open(entry, Files.isExecutable(file));
        Files.copy(file, tar);
        tar.closeArchiveEntry();
      }
    }
    return this;
  }

  Tarball link(String name, String target) throws IOException {
    TarArchiveEntry entry = new TarArchiveEntry(name, TarConstants.LF_SYMLINK);
    entry.setLinkName(target);
    open(entry, true);
    tar.closeArchiveEntry();
    return this;
  }

  @Override
  public void close() throws IOException {
    tar.close();
  }

  private void open(TarArchiveEntry entry, boolean executable) throws IOException {
    String name = entry.getName();
    String parent = name.substring(0, name.lastIndexOf('/', name.length() - 2) + 1);
    if (!parent.isEmpty() && folders.add(parent)) {
      open(new TarArchiveEntry(parent), true);
      tar.closeArchiveEntry();
    }
    entry.setMode(executable ? 0b111_101_101 : 0b110_100_100);
    entry.setNames("root", "root");
    tar.putArchiveEntry(entry);
  }
}
