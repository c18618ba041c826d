package mtool.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;

/** A daemon's log, in glog's layout. */
final class DaemonLog {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyyMMdd HH:mm:ss.SSSSSS").withZone(ZoneId.systemDefault());

  final Path file;
  private final String source;

  DaemonLog(Path file, String source) throws IOException {
    this.file = Files.writeString(file, "");
    this.source = source;
  }

  void info(String message) {
    append(file, 'I', source, message);
  }

  static void append(Path file, char level, String source, String message) {
    String line =
        level
            + TIME.format(Instant.now())
            + " "
            + ProcessHandle.current().pid()
            + " "
            + source
            + ":0] "
            + message
            + "\n";
    try {
      Files.writeString(file, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException _) {
      // Somebody removed the folder. Like Mesos, carry on without a log.
    }
  }
}
