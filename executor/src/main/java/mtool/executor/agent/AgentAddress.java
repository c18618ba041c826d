package mtool.executor.agent;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How to reach the agent.
 *
 * @param authority its address and port, as in a Host header
 * @param path of the executor API
 * @param domainSocket if given, it is used in place of the address
 * @param tls the LIBPROCESS_SSL_ settings without that prefix, or null for plain HTTP
 */
public record AgentAddress(
    String authority,
    String path,
    @Nullable Path domainSocket,
    @Nullable Map<String, String> tls,
    @Nullable String token) {
  @Override
  public String toString() {
    return domainSocket != null ? domainSocket.toString() : authority;
  }
}
