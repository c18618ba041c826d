package mtool.cli.files;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import mtool.cli.archive.RecordReader;
import mtool.cli.failure.Failure;
import mtool.cli.model.Entry;

/** The files in a record. Each is named by a slash and its path from the task's folder. */
record RecordedFiles(String name, RecordReader record, Map<String, Entry> entries)
    implements FileSource {
  @Override
  public List<Entry> list(String folder, Predicate<String> wantedName) {
    List<Entry> below =
        entries.entrySet().stream()
            .filter(
                each ->
                    each.getKey().startsWith(folder + "/")
                        && each.getKey().lastIndexOf('/') == folder.length())
            .map(
                each ->
                    each.getValue()
                        .with(
                            RunFile.nameOf(each.getKey()),
                            each.getValue().size(),
                            each.getValue().missing()))
            .toList();
    if (below.isEmpty() && !folder.isEmpty()) {
      throw entries.containsKey(folder) ? notKept(folder) : missing(folder);
    }
    return below.stream().filter(entry -> wantedName.test(entry.name())).toList();
  }

  @Override
  public long size(String file) {
    return kept(file).size();
  }

  /** A start that was left out reads as zeros, so that every offset is as it was. */
  @Override
  public byte[] read(String file, long offset, int length) {
    Entry entry = kept(file);
    byte[] bytes = new byte[Math.clamp(entry.size() - offset, 0, length)];
    int hole = Math.clamp(entry.missing() - offset, 0, bytes.length);
    if (hole < bytes.length) {
      record.read(
          entry.name(),
          offset + hole - entry.missing(),
          ByteBuffer.wrap(bytes, hole, bytes.length - hole));
    }
    return bytes;
  }

  @Override
  public void download(String file, Receiver receiver) {
    for (long offset = 0; offset < size(file); offset += RunFile.CHUNK) {
      byte[] bytes = read(file, offset, RunFile.CHUNK);
      receiver.receive(bytes, bytes.length);
    }
  }

  private Entry kept(String file) {
    Entry entry = entries.get(file);
    if (entry == null) {
      throw missing(file);
    }
    if (!record.holds(entry.name())) {
      throw notKept(file);
    }
    return entry;
  }

  private Failure missing(String path) {
    return new Failure.Missing(name + " has no '" + RunFile.nameOf(path) + "'");
  }

  private Failure notKept(String path) {
    return new Failure.NotAFile(
        "'"
            + path.substring(1)
            + "' was not kept in "
            + name
            + "; the option --file of 'save' and 'collect' adds files");
  }
}
