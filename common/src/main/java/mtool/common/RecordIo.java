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
    long length = length(in, LIMIT);
    if (length < 0) {
      return null;
    }
    byte[] frame = in.readNBytes((int) length);
    if (frame.length < length) {
      throw new EOFException("the stream ended within a frame");
    }
    return frame;
  }

  /**
   * Like {@link #read}, for a frame that is too large to hold. Read it to its end before the next.
   */
  public static @Nullable InputStream open(InputStream in) throws IOException {
    long length = length(in, Integer.MAX_VALUE);
    return length < 0
        ? null
        : new InputStream() {
          private long left = length;

          @Override
          public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
          }

          @Override
          public int read(byte[] bytes, int from, int most) throws IOException {
            int count = left == 0 ? -1 : in.read(bytes, from, (int) Math.min(most, left));
            if (count < 0 && left > 0) {
              throw new EOFException("the stream ended within a frame");
            }
            left -= Math.max(0, count);
            return count;
          }
        };
  }

  private static long length(InputStream in, int limit) throws IOException {
    int next = in.read();
    if (next < 0) {
      return -1;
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
      if (length > limit) {
        throw new BadFrameException(
            "a RecordIO frame is larger than the limit of " + (limit >> 20) + " MiB");
      }
    }
    return length;
  }

  /** Writes one frame and flushes it. */
  public static void write(OutputStream out, byte[] frame) throws IOException {
    out.write((frame.length + "\n").getBytes(US_ASCII));
    out.write(frame);
    out.flush();
  }
}
