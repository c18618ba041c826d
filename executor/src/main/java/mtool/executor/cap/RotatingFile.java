package mtool.executor.cap;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import mtool.common.RotatedLogs;

/**
 * The names of a log and its rotated files. They are only ever renamed or deleted, and never cut
 * short.
 */
record RotatingFile(Path live, int kept) {
  /** The oldest goes first, so that the disk never holds one file too many. */
  void rotate() throws IOException {
    if (Files.deleteIfExists(part(kept))) {
      Path mark = Path.of(live + RotatedLogs.GONE_SUFFIX);
      try {
        Files.write(mark, new byte[0]);
      } catch (IOException _) {
        // Readers lose only a remark.
      }
    }
    for (int number = kept - 1; number >= 0; number--) {
      if (Files.exists(part(number), LinkOption.NOFOLLOW_LINKS)) {
        Files.move(part(number), part(number + 1), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    Files.write(live, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  private Path part(int number) {
    return number == 0 ? live : Path.of(live + "." + number);
  }
}
