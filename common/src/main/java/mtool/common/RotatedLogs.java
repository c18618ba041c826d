package mtool.common;

/** What the executor and its readers agree on about logs with a cap. */
public final class RotatedLogs {
  /** An empty file with a log's name and this suffix says that its oldest part has been deleted. */
  public static final String GONE_SUFFIX = ".start-gone";

  public static final String MAX_SIZE = "MTOOL_LOG_MAX_SIZE";
  public static final String FILES = "MTOOL_LOG_FILES";
  public static final int DEFAULT_FILES = 4;

  private static final int SMALLEST = 1024;

  private RotatedLogs() {}

  /**
   * Like {@link #files}, it throws an IllegalArgumentException that starts with the setting's name.
   */
  public static long size(String setting, String text) {
    long size;
    try {
      size = Sizes.parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(setting + ": " + e.getMessage(), e);
    }
    if (size < SMALLEST) {
      throw new IllegalArgumentException(
          setting
              + ": '"
              + text
              + "' is only "
              + size
              + " bytes, and the least is 1K; write it like 10M");
    }
    return size;
  }

  public static int files(String setting, String text) {
    if (!text.strip().matches("\\d{1,3}")) {
      throw new IllegalArgumentException(
          setting + ": '" + text + "' is not a number from 0 to 999");
    }
    return Integer.parseInt(text.strip());
  }
}
