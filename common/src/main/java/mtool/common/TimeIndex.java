package mtool.common;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The format of {@code stdout.times} and {@code stderr.times}: a header, then records of the same
 * size, which rise both in time and in position. docs/formats.md describes it.
 */
public final class TimeIndex {
  public static final String SUFFIX = ".times";
  public static final int VERSION = 1;

  /** The size of the header, and of each record. */
  public static final int RECORD = 16;

  private static final byte[] MAGIC = "MTOOLIDX".getBytes(US_ASCII);
  private static final int SIZE_BITS = 40;
  private static final int GENERATION_BITS = 23;

  /** What a record says. The order gives the stored numbers, from 1. */
  public enum Kind {
    /** The task is about to start. When the bytes so far were written is not known. */
    START,
    /** The bytes since the last record were written at about this time. */
    GREW,
    /** The file was renamed away, and a new one begins. */
    ROTATED,
    /** The file was cut short or replaced, and begins again. */
    TRUNCATED
  }

  /** At a time, one generation of the file had a size. */
  public record Sample(long millis, Kind kind, int generation, long size) {
    /**
     * Whether it can come next. Only a rotation or a truncation starts a generation, and then the
     * very next one.
     */
    public boolean follows(Sample before) {
      return position() >= before.position()
          && generation - before.generation
              == (kind == Kind.ROTATED || kind == Kind.TRUNCATED ? 1 : 0);
    }

    public long position() {
      return TimeIndex.position(generation, size);
    }
  }

  /** The bytes are not an index that this version can use. */
  public static final class UnusableException extends RuntimeException {
    public UnusableException(String message) {
      super(message);
    }
  }

  private static final List<Kind> KINDS = List.of(Kind.values());

  private TimeIndex() {}

  /** One number by which places in a log can be compared. */
  public static long position(int generation, long size) {
    return ((long) generation << SIZE_BITS) | size;
  }

  public static boolean fits(int generation, long size) {
    return generation >> GENERATION_BITS == 0 && size >> SIZE_BITS == 0;
  }

  public static byte[] header() {
    return ByteBuffer.allocate(RECORD).put(MAGIC).putInt(VERSION).array();
  }

  public static byte[] encode(Sample sample) {
    return ByteBuffer.allocate(RECORD)
        .putLong((sample.millis() << Byte.SIZE) | (KINDS.indexOf(sample.kind()) + 1))
        .putLong(sample.position())
        .array();
  }

  public static void checkHeader(byte[] bytes) {
    if (bytes.length < RECORD || !Arrays.equals(MAGIC, 0, MAGIC.length, bytes, 0, MAGIC.length)) {
      throw new UnusableException("is damaged");
    }
    int version = ByteBuffer.wrap(bytes).getInt(MAGIC.length);
    if (version != VERSION) {
      throw new UnusableException(
          version > VERSION
              ? "has format " + version + ", from a newer mtool-executor"
              : "is damaged");
    }
  }

  /** Decodes the whole records from an offset on. A torn last one is ignored. */
  public static List<Sample> decode(byte[] bytes, int from) {
    List<Sample> samples = new ArrayList<>();
    for (ByteBuffer in = ByteBuffer.wrap(bytes).position(from); in.remaining() >= RECORD; ) {
      long stamp = in.getLong();
      long position = in.getLong();
      int kind = (int) (stamp & 0xff) - 1;
      if (stamp <= 0 || position < 0 || kind < 0 || kind >= KINDS.size()) {
        throw new UnusableException("is damaged");
      }
      Sample sample =
          new Sample(
              stamp >> Byte.SIZE,
              KINDS.get(kind),
              (int) (position >> SIZE_BITS),
              position & ((1L << SIZE_BITS) - 1));
      if (!samples.isEmpty()
          && (sample.millis() < samples.getLast().millis() || !sample.follows(samples.getLast()))) {
        throw new UnusableException("is damaged");
      }
      samples.add(sample);
    }
    return samples;
  }
}
