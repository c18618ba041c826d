package mtool.common;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** The framing of Mesos's event streams: a decimal length, a newline, then that many bytes. */
public final class RecordIo {
  /** The largest frame that is read. */
  public static final int LIMIT = 8 << 20;

  private static final int MOST_DIGITS = 20;

  private RecordIo() {}

  /** The stream holds something that is not a frame, or one past the limit. */
  public static final class BadFrameException extends IOException {
    BadFrameException(String message) {
      super(message);
    }
  }

  /** Reads one frame, or returns null where the stream ends between frames. */
  public static byte @Nullable [] read(InputStream in) throws IOException {
    int next = in.read();
    if (next < 0) {
      return null;
    }
    long length = 0;
    for (int digits = 0; next != '\n' || digits == 0; digits++, next = in.read()) {
      if (next < 0) {
        throw new EOFException("the stream ended within a frame's length");
      }
      if (next < '0' || next > '9' || digits == MOST_DIGITS) {
        throw new BadFrameException(
            "the stream is not RecordIO: a frame must start with its length");
      }
      length = length * 10 + (next - '0');
      if (length > LIMIT) {
        throw new BadFrameException("a RecordIO frame is larger than the limit of 8 MiB");
      }
    }
    byte[] frame = in.readNBytes((int) length);
    if (frame.length < length) {
      throw new EOFException("the stream ended within a frame");
    }
    return frame;
  }

  /** Writes one frame and flushes it. */
  public static void write(OutputStream out, byte[] frame) throws IOException {
    out.write((frame.length + "\n").getBytes(US_ASCII));
    out.write(frame);
    out.flush();
  }
}
