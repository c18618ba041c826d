package mtool.executor.core;

import org.apache.mesos.v1.Protos.CheckInfo;
import org.apache.mesos.v1.Protos.CommandInfo;
import org.apache.mesos.v1.Protos.HealthCheck;
import org.apache.mesos.v1.Protos.NetworkInfo;

/** What a check does, whichever kind it is. */
public sealed interface Probe {
  /** Runs a command in the task's folder and environment. */
  record Command(CommandInfo command) implements Probe {}

  /** Gets a path from a port on loopback. */
  record Http(String scheme, String host, int port, String path) implements Probe {}

  /** Connects to a port on loopback. */
  record Tcp(String host, int port) implements Probe {}

  /** Throws an IllegalArgumentException for a check that can never be run. */
  static Probe of(HealthCheck check) {
    HealthCheck.HTTPCheckInfo http = check.getHttp();
    return switch (check.getType()) {
      case COMMAND -> command(check.getCommand());
      case HTTP ->
          http(
              http.hasScheme() ? http.getScheme() : "http",
              loopback(http.getProtocol()),
              http.getPort(),
              http.getPath());
      case TCP -> new Tcp(loopback(check.getTcp().getProtocol()), port(check.getTcp().getPort()));
      case UNKNOWN -> throw new IllegalArgumentException("its type must be COMMAND, HTTP or TCP");
    };
  }

  /** Throws an IllegalArgumentException for a check that can never be run. */
  static Probe of(CheckInfo check) {
    String host = loopback(NetworkInfo.Protocol.IPv4);
    return switch (check.getType()) {
      case COMMAND -> command(check.getCommand().getCommand());
      case HTTP -> http("http", host, check.getHttp().getPort(), check.getHttp().getPath());
      case TCP -> new Tcp(host, port(check.getTcp().getPort()));
      case UNKNOWN -> throw new IllegalArgumentException("its type must be COMMAND, HTTP or TCP");
    };
  }

  private static Probe command(CommandInfo command) {
    if (!command.hasValue()) {
      throw new IllegalArgumentException("it has no command");
    }
    return new Command(command);
  }

  private static Probe http(String scheme, String host, int port, String path) {
    if (!scheme.equals("http") && !scheme.equals("https")) {
      throw new IllegalArgumentException("its scheme must be http or https, not '" + scheme + "'");
    }
    if (!path.isEmpty() && !path.startsWith("/")) {
      throw new IllegalArgumentException("its path '" + path + "' must start with '/'");
    }
    return new Http(scheme, host, port(port), path.isEmpty() ? "/" : path);
  }

  private static int port(int port) {
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException(
          "its port must be from 1 to 65535, not " + Integer.toUnsignedString(port));
    }
    return port;
  }

  private static String loopback(NetworkInfo.Protocol protocol) {
    return protocol == NetworkInfo.Protocol.IPv6 ? "::1" : "127.0.0.1";
  }
}
