package mtool.cli.sandbox;

/** A line of a folder's listing. Mesos shows a link as its target. */
public record Entry(
    String name, String mode, long size, double modified, String owner, String group, long links) {
  public boolean isFile() {
    return mode.startsWith("-");
  }

  public boolean isFolder() {
    return mode.startsWith("d");
  }
}
