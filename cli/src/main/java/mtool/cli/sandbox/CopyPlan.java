package mtool.cli.sandbox;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;

/** The files and folders that a copy will make, all of them under its destination. */
public final class CopyPlan {
  private static final int MOST_ITEMS = 100_000;
  private static final int DEEPEST = 64;
  private static final int LAPS_THAT_PROVE_A_LOOP = 8;

  record Item(RemotePath from, Path to, Entry entry) {}

  /** Folders come before what is in them. */
  final List<Item> items = new ArrayList<>();

  final boolean settled;

  private final Sandbox sandbox;
  private final Consumer<String> skipped;
  private final Set<RemotePath> ancestors = new HashSet<>();

  /** As with cp, a destination that is a folder gets the file or folder put into it. */
  public CopyPlan(Sandbox sandbox, String path, Path destination, Consumer<String> skipped) {
    this.sandbox = sandbox;
    this.settled = sandbox.settled();
    this.skipped = skipped;
    RemotePath from = sandbox.resolve(path);
    if (from.equals(sandbox.folder())) {
      add(from, destination, new Entry(".", "d", 0, 0, "", "", 0));
      return;
    }
    Entry entry = from.stat();
    if (!entry.isFile() && !entry.isFolder()) {
      throw new Failure(
          Exit.NO_FILE,
          "'" + path + "' is not a regular file, and reading it could hang the agent");
    }
    for (RemotePath above = from;
        entry.isFolder() && !above.equals(sandbox.folder());
        above = above.parent()) {
      ancestors.add(above.parent());
    }
    add(
        from,
        Files.isDirectory(destination) ? destination.resolve(entry.name()) : destination,
        entry);
  }

  private void add(RemotePath from, Path to, Entry entry) {
    if (items.size() == MOST_ITEMS || ancestors.size() > DEEPEST) {
      throw new Failure(
          Exit.OTHER,
          "that is more than "
              + MOST_ITEMS
              + " files or "
              + DEEPEST
              + " folders deep, which is the limit; copy a part of it");
    }
    if (entry.isFile()) {
      items.add(new Item(from, to, entry));
      return;
    }
    List<Entry> entries = from.list();
    if (isLoop(from, names(entries))) {
      skip(from, "it is a link to a folder that holds it");
      return;
    }
    items.add(new Item(from, to, entry));
    ancestors.add(from);
    for (Entry child : entries) {
      addChild(from.resolve(child.name()), to, child);
    }
    ancestors.remove(from);
  }

  private void addChild(RemotePath from, Path folder, Entry entry) {
    if (!entry.isFile() && !entry.isFolder()) {
      skip(from, "it is not a regular file");
    } else if (!isPlainName(entry.name())) {
      skip(from, "its name cannot be used here");
    } else {
      try {
        add(from, folder.resolve(entry.name()), entry);
      } catch (Failure failure) {
        if (failure.exit != Exit.NO_FILE) {
          throw failure;
        }
        skip(from, failure.getMessage());
      }
    }
  }

  /** Mesos shows no links. A folder is its ancestor if they look alike and the way repeats. */
  private boolean isLoop(RemotePath folder, List<String> names) {
    for (RemotePath ancestor : ancestors) {
      String lap = folder.path().substring(ancestor.path().length());
      try {
        if (names.contains(lap.split("/", -1)[1])
            && !folder.resolve(lap.repeat(LAPS_THAT_PROVE_A_LOOP).substring(1)).list().isEmpty()
            && names(ancestor.list()).equals(names)) {
          return true;
        }
      } catch (Missing _) {
        // Only a folder with a namesake in it.
      }
    }
    return false;
  }

  private static boolean isPlainName(String name) {
    try {
      Path path = Path.of(name);
      return !name.isEmpty()
          && !name.equals(".")
          && !name.equals("..")
          && path.getNameCount() == 1
          && path.getRoot() == null;
    } catch (InvalidPathException _) {
      return false;
    }
  }

  private static List<String> names(List<Entry> entries) {
    return entries.stream().map(Entry::name).toList();
  }

  private void skip(RemotePath path, String why) {
    skipped.accept(
        "skipped "
            + path.path().substring(sandbox.folder().path().length()).replaceFirst("^/", "")
            + ": "
            + why);
  }
}
