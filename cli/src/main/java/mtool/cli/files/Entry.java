package mtool.cli.files;

import java.time.Instant;

/** A line of a folder's listing. Mesos shows a link as its target. */
public record Entry(
    String name, String mode, long size, Instant modified, String owner, String group) {
  public boolean isFile() {
    return mode.startsWith("-");
  }

  public boolean isFolder() {
    return mode.startsWith("d");
  }
}
