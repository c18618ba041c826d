package mtool.cli.logs;

/**
 * A line with its newline, if it has one.
 *
 * @param millis when it was written, or 0 if that is not known
 */
@SuppressWarnings("ArrayRecordComponent")
public record Line(Source source, byte[] bytes, long millis) {
  public boolean isWhole() {
    return bytes.length > 0 && bytes[bytes.length - 1] == '\n';
  }
}
