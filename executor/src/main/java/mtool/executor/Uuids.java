package mtool.executor;

import com.google.protobuf.ByteString;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/** Random UUIDs as 16 bytes, without the time that SecureRandom takes to load. */
final class Uuids implements Supplier<ByteString> {
  private final SplittableRandom high;
  private final SplittableRandom low;

  Uuids() throws IOException {
    try (DataInputStream in = new DataInputStream(new FileInputStream("/dev/urandom"))) {
      high = new SplittableRandom(in.readLong());
      low = new SplittableRandom(in.readLong());
    }
  }

  /** The agent refuses a UUID that has no known version. */
  @Override
  public ByteString get() {
    long version4 = (high.nextLong() & ~0xf000L) | 0x4000L;
    long variant = (low.nextLong() >>> 2) | Long.MIN_VALUE;
    return ByteString.copyFrom(ByteBuffer.allocate(16).putLong(version4).putLong(variant).array());
  }
}
