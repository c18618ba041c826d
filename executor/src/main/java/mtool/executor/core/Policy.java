package mtool.executor.core;

import java.time.Duration;
import org.apache.mesos.v1.Protos.ExecutorID;
import org.apache.mesos.v1.Protos.FrameworkID;
import org.jspecify.annotations.Nullable;

/**
 * What the lifecycle needs of the executor's settings.
 *
 * @param problem a bad setting, for which every task is failed
 */
public record Policy(
    FrameworkID frameworkId,
    ExecutorID executorId,
    boolean checkpoint,
    Duration recoveryTimeout,
    Duration shutdownGrace,
    Duration linger,
    @Nullable String problem) {}
