package mtool.executor.times;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import mtool.executor.process.Libc;

/** Waits for writes in folders, by inotify. The JDK's watcher would wake for every single write. */
final class Changes {
  /** The mark of a folder that cannot be watched, and of events that were lost. */
  static final int UNWATCHED = -1;

  private static final int NONBLOCK = 0x800;
  private static final int MODIFY_MOVED_TO_CREATE = 0x2 | 0x80 | 0x100;
  private static final short POLLIN = 1;
  private static final int POLL_BYTES = 8;
  private static final int EVENT_BYTES = 16;

  private final int wakeUps = Libc.EVENTFD.call(0, NONBLOCK);

  /** Negative if the user has used up the kernel's instances, which are 128 by default. */
  private final int events = Libc.INOTIFY_INIT1.call(NONBLOCK);

  private final MemorySegment memory = Arena.global().allocate(8192, Long.BYTES);
  private final ByteBuffer buffer = memory.asByteBuffer().order(ByteOrder.nativeOrder());

  /** Returns the folder's mark. Like {@link #wake}, it may be called from any thread. */
  int watch(Path folder) {
    try (Arena arena = Arena.ofConfined()) {
      return Libc.INOTIFY_ADD_WATCH.call(
          events, Libc.string(arena, folder.toString().getBytes(UTF_8)), MODIFY_MOVED_TO_CREATE);
    }
  }

  void unwatch(int mark) {
    Libc.INOTIFY_RM_WATCH.call(events, mark);
  }

  void wake() {
    Libc.EVENTFD_WRITE.call(wakeUps, 1);
  }

  /** Waits for a wake-up or the timeout (-1 for none), and with {@code orWrite} for a write too. */
  void await(int millis, boolean orWrite) {
    buffer
        .putInt(0, wakeUps)
        .putShort(4, POLLIN)
        .putInt(POLL_BYTES, events)
        .putShort(POLL_BYTES + 4, POLLIN);
    Libc.POLL.call(memory.address(), orWrite ? 2 : 1, millis);
    Libc.READ.call(wakeUps, memory.address(), Long.BYTES);
  }

  /** The marks of the folders that were written in since the last call. */
  Set<Integer> take() {
    Set<Integer> marks = new HashSet<>();
    // Bounded, since a task can write faster than we read.
    for (int reads = 0; reads < 100; reads++) {
      int length = Libc.READ.call(events, memory.address(), memory.byteSize());
      for (int at = 0; at < length; at += EVENT_BYTES + buffer.getInt(at + 12)) {
        marks.add(buffer.getInt(at));
      }
      if (length < memory.byteSize() / 2) {
        break;
      }
    }
    return marks;
  }
}
