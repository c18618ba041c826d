package mtool.executor.process;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A process to start. Arguments and variables are bytes, so that no charset can change them.
 *
 * @param file the program: a path, or a name to look for in the PATH of {@code environment}
 * @param stdout a file to append to, or null to share the executor's own
 */
public record Program(
    ByteString file,
    List<ByteString> arguments,
    Map<ByteString, ByteString> environment,
    Path directory,
    @Nullable Path stdout,
    @Nullable Path stderr) {}
