package mtool.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.apache.mesos.v1.Protos.CommandInfo;

/** Copies a command's URIs into a sandbox and unpacks them, by the rules of Mesos's fetcher. */
final class Fetcher {
  private static final int TIMEOUT_MILLIS = 60_000;

  private Fetcher() {}

  /** Returns whether all were fetched. What happened goes to the sandbox's stderr. */
  static boolean fetchAll(List<CommandInfo.URI> uris, Path sandbox) throws InterruptedException {
    Path stderr = sandbox.resolve("stderr");
    for (CommandInfo.URI uri : uris) {
      DaemonLog.append(stderr, 'I', "fetcher.cpp", "Fetching URI '" + uri.getValue() + "'");
      try {
        fetch(uri, sandbox);
      } catch (IOException | IllegalArgumentException e) {
        String why =
            e instanceof NoSuchFileException ? "No such file or directory" : e.getMessage();
        DaemonLog.append(
            stderr,
            'E',
            "fetcher.cpp",
            "EXIT with status 1: Failed to fetch '" + uri.getValue() + "': " + why);
        return false;
      }
    }
    return true;
  }

  private static void fetch(CommandInfo.URI uri, Path sandbox)
      throws IOException, InterruptedException {
    String source = uri.getValue().replaceFirst("^file://", "");
    // A query stays part of the name, so such a URI is not unpacked without output_file.
    String name =
        uri.hasOutputFile() ? uri.getOutputFile() : source.substring(source.lastIndexOf('/') + 1);
    Path target = sandbox.resolve(name).normalize();
    if (!target.startsWith(sandbox) || target.equals(sandbox)) {
      throw new IOException("'" + name + "' is not a file within the sandbox");
    }
    Files.createDirectories(requireNonNull(target.getParent()));
    if (source.matches("https?://.*")) {
      URLConnection connection = URI.create(source).toURL().openConnection();
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      try (InputStream in = connection.getInputStream()) {
        Files.copy(in, target);
      }
    } else if (source.startsWith("/")) {
      Files.copy(Path.of(source), target);
    } else {
      throw new IOException(
          "A relative path was passed for the resource but the Mesos framework home was not"
              + " specified");
    }
    if (uri.getExecutable()) {
      Files.setPosixFilePermissions(target, PosixFilePermissions.fromString("rwxr-xr-x"));
    } else if (uri.getExtract() && name.matches(".*\\.(tar|tgz|tbz2|txz|tar\\.(gz|bz2|xz))")) {
      run(sandbox, "tar", "-xf", target.toString());
    } else if (uri.getExtract() && name.endsWith(".zip")) {
      run(sandbox, "unzip", "-oq", target.toString());
    }
  }

  private static void run(Path sandbox, String... command)
      throws IOException, InterruptedException {
    Process process =
        ExecutorProcess.inSandbox(sandbox, List.of(command)).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(
          "Failed to extract: " + output.lines().findFirst().orElse(command[0] + " failed"));
    }
  }
}
