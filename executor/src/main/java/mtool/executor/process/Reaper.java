package mtool.executor.process;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import mtool.common.ExitStatus;
import mtool.executor.core.Usage;

/** The one thread that waits for children: tasks, checks, and the orphans that fall to us. */
final class Reaper {
  private static final int PR_SET_CHILD_SUBREAPER = 36;
  private static final int WNOHANG_WEXITED_WNOWAIT = 0x1 | 0x4 | 0x1000000;
  private static final int RUSAGE_BYTES = 144;
  private static final int SIGINFO_BYTES = 128;
  private static final int MAX_RSS_OFFSET = 32;

  /** A child has ended. */
  record Reaped(int pid, ExitStatus status, Usage usage) {}

  private final Semaphore spawned = new Semaphore(0);
  private final MemorySegment signalInfo = Arena.global().allocate(SIGINFO_BYTES, Long.BYTES);

  Reaper(Consumer<Reaped> listener) {
    if (Libc.PRCTL.call(PR_SET_CHILD_SUBREAPER, 1) != 0) {
      throw new IllegalStateException("the kernel does not let the executor adopt orphans");
    }
    Thread.ofPlatform().name("reaper").daemon().start(() -> reap(listener));
  }

  void childSpawned() {
    spawned.release();
  }

  /** Whether we have any child, and so any descendant. Far cheaper than reading /proc. */
  boolean hasChildren() {
    return Libc.WAITID.call(0, 0, signalInfo.address(), WNOHANG_WEXITED_WNOWAIT) == 0;
  }

  private void reap(Consumer<Reaped> listener) {
    MemorySegment memory = Arena.global().allocate(RUSAGE_BYTES + Long.BYTES, Long.BYTES);
    ByteBuffer fields = memory.asByteBuffer().order(ByteOrder.nativeOrder());
    while (true) {
      spawned.drainPermits();
      int pid = Libc.WAIT4.call(-1, memory.address() + RUSAGE_BYTES, 0, memory.address());
      if (pid < 0) {
        if (!hasChildren()) {
          spawned.acquireUninterruptibly();
        }
        continue;
      }
      ExitStatus status = ExitStatus.ofWaitStatus(fields.getInt(RUSAGE_BYTES));
      long micros =
          (fields.getLong(0) + fields.getLong(16)) * 1_000_000
              + fields.getLong(8)
              + fields.getLong(24);
      long peak = fields.getLong(MAX_RSS_OFFSET);
      // A spawned child starts with the JVM's peak as its own, so only a higher one says anything.
      Libc.GETRUSAGE.call(0, memory.address());
      listener.accept(
          new Reaped(
              pid,
              status,
              new Usage(micros, peak > fields.getLong(MAX_RSS_OFFSET) ? peak * 1024 : 0)));
    }
  }
}
