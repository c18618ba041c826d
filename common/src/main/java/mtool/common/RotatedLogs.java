package mtool.common;

/** What the executor and its readers agree on about logs with a cap. */
public final class RotatedLogs {
  /** An empty file with a log's name and this suffix says that its oldest part has been deleted. */
  public static final String GONE_SUFFIX = ".start-gone";

  private RotatedLogs() {}
}
