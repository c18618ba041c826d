package mtool.cli.sandbox;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import mtool.cli.failure.Background;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.term.Progress;
import mtool.cli.term.Terminal;

/** Carries out a copy. Each file gets its name only when it is whole. */
public final class Copier {
  private static final int AT_ONCE = 8;

  private final CopyPlan plan;
  private final Terminal terminal;
  private final Progress progress;
  private final Set<Path> unfinished = ConcurrentHashMap.newKeySet();
  private final AtomicInteger firstFailure = new AtomicInteger();

  public Copier(CopyPlan plan, Terminal terminal) {
    this.plan = plan;
    this.terminal = terminal;
    this.progress =
        new Progress(
            terminal,
            plan.items.stream()
                .filter(item -> item.entry().isFile())
                .mapToLong(item -> item.entry().size())
                .sum());
  }

  /** Returns the exit code: a file that cannot be read is named, and the rest are copied. */
  public int copy() {
    Queue<CopyPlan.Item> files = new ConcurrentLinkedQueue<>();
    for (CopyPlan.Item item : plan.items) {
      if (item.entry().isFile()) {
        files.add(item);
      } else {
        makeFolder(item);
      }
    }
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> unfinished.forEach(file -> file.toFile().delete())));
    try (progress) {
      Stream.generate(() -> Background.start(() -> drain(files)))
          .limit(AT_ONCE)
          .toList()
          .forEach(Background::get);
    }
    return firstFailure.get();
  }

  private void makeFolder(CopyPlan.Item item) {
    try {
      // The destination itself may be a link, since the user named it. Nothing in it is followed.
      if (!item.equals(plan.items.getFirst()) && Files.isSymbolicLink(item.to())) {
        throw new FileAlreadyExistsException(item.to().toString());
      }
      Files.createDirectories(item.to());
    } catch (IOException e) {
      throw unwritable(item.to(), e);
    }
  }

  private boolean drain(Queue<CopyPlan.Item> files) {
    for (CopyPlan.Item item = files.poll(); item != null; item = files.poll()) {
      try {
        copyFile(item);
      } catch (Failure failure) {
        if (failure.exit != Exit.NO_FILE) {
          files.clear();
          throw failure;
        }
        progress.clear();
        terminal.remark("skipped " + item.entry().name() + ": " + failure.getMessage());
        // A link out of the sandbox is skipped like any other thing that is not the task's file.
        if (failure instanceof Missing || plan.items.size() == 1) {
          firstFailure.compareAndSet(0, failure.exit.code);
        }
      }
    }
    return true;
  }

  private void copyFile(CopyPlan.Item item) {
    Path temporary =
        item.to()
            .resolveSibling(
                ".mtool-" + Long.toHexString(ThreadLocalRandom.current().nextLong()) + ".part");
    unfinished.add(temporary);
    try {
      try (OutputStream out = Files.newOutputStream(temporary, StandardOpenOption.CREATE_NEW)) {
        fetch(item, out);
      }
      Files.setLastModifiedTime(
          temporary, FileTime.fromMillis(Math.round(item.entry().modified() * 1000)));
      var _ = item.entry().mode().startsWith("-rwx") && temporary.toFile().setExecutable(true);
      Files.move(temporary, item.to(), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw unwritable(item.to(), e);
    } finally {
      var _ = temporary.toFile().delete();
      unfinished.remove(temporary);
    }
  }

  private void fetch(CopyPlan.Item item, OutputStream out) {
    long size = item.entry().size();
    FileReader reader =
        new FileReader(
            0,
            (_, bytes, from, to) -> {
              try {
                out.write(bytes, from, to - from);
              } catch (IOException e) {
                throw unwritable(item.to(), e);
              }
              progress.add(to - from);
            });
    if (plan.settled && FileReader.isWorthDownloading(size)) {
      reader.download(item.from());
    }
    if (!reader.readOn(item.from(), size) || reader.offset() < size) {
      throw new Missing("it was truncated or replaced while it was being copied. Try again.");
    }
  }

  private static Failure unwritable(Path path, IOException e) {
    return new Failure(Exit.OTHER, "cannot write " + path + ": " + Failure.reason(e), e);
  }
}
