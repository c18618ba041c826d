package mtool.executor.cap;

import java.util.List;
import java.util.Map;
import mtool.common.RotatedLogs;
import org.jspecify.annotations.Nullable;

/**
 * How much of each log is kept.
 *
 * @param size of one file, in bytes
 * @param files how many rotated files are kept beside the live one
 */
public record LogCap(long size, int files) {
  /** Returns null where there is no cap. It adds what is wrong to the problems. */
  public static @Nullable LogCap of(Map<String, String> env, List<String> problems) {
    String size = env.getOrDefault(RotatedLogs.MAX_SIZE, "");
    String files = env.getOrDefault(RotatedLogs.FILES, "");
    try {
      int count =
          files.isBlank() ? RotatedLogs.DEFAULT_FILES : RotatedLogs.files(RotatedLogs.FILES, files);
      return size.isBlank()
          ? null
          : new LogCap(RotatedLogs.size(RotatedLogs.MAX_SIZE, size), count);
    } catch (IllegalArgumentException e) {
      problems.add(String.valueOf(e.getMessage()));
      return null;
    }
  }
}
