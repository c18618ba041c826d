package mtool.cli.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;
import mtool.cli.term.Text;
import org.apache.hc.client5.http.ConnectTimeoutException;
import org.jspecify.annotations.Nullable;

/** What went wrong with a request, as a cause and a next step. */
final class Complaints {
  private Complaints() {}

  /** Whether the server cannot have seen the request. */
  static boolean neverSent(IOException e) {
    return e instanceof ConnectException
        || e instanceof UnknownHostException
        || e instanceof NoRouteToHostException
        || e instanceof ConnectTimeoutException
        || e instanceof SSLHandshakeException
        || String.valueOf(e.getMessage()).startsWith("SOCKS");
  }

  static String describe(URI base, IOException e) {
    return switch (e) {
      case UnknownHostException _ -> "the name does not resolve";
      // A plain HTTP server may meet a TLS greeting with silence.
      case ConnectTimeoutException _ when "https".equals(base.getScheme()) ->
          "no answer to a connection over HTTPS";
      case ConnectTimeoutException _ -> "no answer to a connection";
      case ConnectException _ -> "connection refused";
      case SocketTimeoutException _ -> "it stopped answering";
      case SSLException _ -> "TLS failed: " + rootMessage(e);
      case JsonProcessingException _ -> "its reply was cut off";
      default ->
          e.getClass().getSimpleName().equals("NoHttpResponseException")
              ? "it closed the connection"
              : rootMessage(e);
    };
  }

  static Failure unreachable(
      Peer peer, Transport transport, List<String> problems, @Nullable IOException last) {
    String next =
        last instanceof SSLException
            ? "Check the scheme, give its authority with --cacert or your own certificate with"
                + " --cert, or use --insecure."
            : transport.proxy() != null
                ? "Check the proxy at "
                    + transport.proxy().getHost()
                    + ":"
                    + transport.proxy().getPort()
                    + ", and the address."
                : peer.isMaster()
                    ? "Check the address and your VPN."
                    : "Check your VPN, or reach agents with --proxy or --agent-url.";
    return new Failure(
        Exit.UNREACHABLE,
        "cannot reach " + peer.name() + " (" + String.join("; ", problems) + "). " + next,
        last);
  }

  static Failure malformed(Peer peer, URI base, Request request, IOException e) {
    String who = peer.name() + " at " + base.getAuthority() + " answered " + request.route();
    if (e instanceof StreamConstraintsException limit) {
      return new Failure(
          Exit.OTHER,
          who
              + " with JSON past our limits: "
              + limit.getOriginalMessage().replaceFirst(", from `.*`", "")
              + ". Check that it is Mesos.",
          e);
    }
    return new Failure(
        Exit.UNREACHABLE,
        who
            + " with "
            + (String.valueOf(e.getMessage()).contains("('<'")
                ? "an HTML page, not JSON"
                : "something that is not Mesos's JSON")
            + ". Check the address, and that no login page or proxy is in the way.",
        e);
  }

  static StatusFailure status(Peer peer, URI base, Request request, Reply reply)
      throws IOException {
    int status = reply.status();
    String body = new String(reply.body().readNBytes(2000), UTF_8).strip();
    String who = peer.name() + " at " + base.getAuthority();
    String said =
        body.isEmpty()
            ? ""
            : body.startsWith("<")
                ? " (an HTML page)"
                : " (" + Text.cut(body.lines().findFirst().orElse(""), 200) + ")";
    Exit exit = Exit.UNREACHABLE;
    String message;
    if (status == 401 || status == 403) {
      exit = Exit.REFUSED;
      String how =
          peer.isMaster()
              ? "--principal with --secret-file"
              : "--agent-principal with --agent-secret-file";
      message =
          peer.credentials() == null
              ? who + " wants credentials (HTTP " + status + "). Give " + how + ", or --token-file."
              : who
                  + " refused "
                  + peer.credentials()
                  + " for "
                  + request.route()
                  + " (HTTP "
                  + status
                  + "). Check "
                  + (status == 401 ? how : "its permissions")
                  + ".";
    } else if (status == 407) {
      exit = Exit.REFUSED;
      message =
          "the proxy wants credentials (HTTP 407), which mtool cannot give. Use a tunnel, such as"
              + " ssh -D.";
    } else if (status == 503) {
      message =
          who
              + (peer.isMaster() ? " has no leader" : " is not ready")
              + said
              + ". Try again in a moment.";
    } else if (status / 100 == 3) {
      message =
          who
              + " redirects elsewhere (HTTP "
              + status
              + "), and that is not followed. Give the final address with "
              + (peer.isMaster() ? "--master." : "--agent-url.");
    } else {
      exit = status == 404 || status == 502 || status == 504 ? Exit.UNREACHABLE : Exit.OTHER;
      message =
          who
              + " answered "
              + request.route()
              + " with HTTP "
              + status
              + said
              + "."
              + (status == 400 ? "" : " Check that it is Mesos, and up.");
    }
    return new StatusFailure(exit, message, status, body, reply.headers().apply("Location"));
  }

  private static String rootMessage(Throwable e) {
    return e.getCause() == null ? String.valueOf(e.getMessage()) : rootMessage(e.getCause());
  }
}
