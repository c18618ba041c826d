package mtool.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** Makes what is released, in {@code packaging/target}. Arguments: the checkout and the version. */
public final class Assemble {
  private static final String MODULES =
      "java.base,java.logging,java.management,java.security.sasl,jdk.httpserver,jdk.net,jdk.unsupported";

  private final Path root;
  private final Path target;
  private final String version;
  private final Path cli;
  private final Path executor;

  private Assemble(Path root, String version) {
    this.root = root;
    this.version = version;
    this.target = root.resolve("packaging/target");
    this.cli = target.resolve("stage/mtool");
    this.executor = target.resolve("stage/mtool-executor");
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    new Assemble(Path.of(arguments[0]).toRealPath(), arguments[1]).run();
  }

  private void run() throws IOException, InterruptedException {
    Tree.delete(target.resolve("stage"));
    stage();
    String platform =
        "-"
            + version
            + "-linux-"
            + System.getProperty("os.arch").replace("amd64", "x86_64")
            + ".tar.gz";
    try (Tarball tarball = new Tarball(target.resolve("mtool" + platform))) {
      tarball.add(cli, "mtool-" + version);
    }
    try (Tarball tarball = new Tarball(target.resolve("mtool-executor" + platform))) {
      tarball.add(executor, "mtool-executor");
    }
    Tree.write(target.resolve("stage/complete"), "");
  }

  private void stage() throws IOException, InterruptedException {
    Tree.run(
        Map.of(),
        0,
        Path.of(System.getProperty("java.home"), "bin", "jlink"),
        "--add-modules",
        MODULES,
        "--no-header-files",
        "--no-man-pages",
        "--output",
        cli.resolve("runtime"));
    Tree.copy(cli.resolve("runtime"), executor.resolve("runtime"));
    launcher("mtool", cli.resolve("bin/mtool"));
    launcher("mtool-executor", cli.resolve("libexec/mtool-executor"));
    launcher("mtool-executor", executor.resolve("bin/mtool-executor"));
    Tree.copy(root.resolve("cli/target/program.jar"), cli.resolve("lib/mtool.jar"));
    Tree.copy(root.resolve("executor/target/program.jar"), cli.resolve("lib/mtool-executor.jar"));
    Tree.copy(
        root.resolve("executor/target/program.jar"), executor.resolve("lib/mtool-executor.jar"));
  }

  private void launcher(String name, Path to) throws IOException {
    Tree.copy(root.resolve("packaging/launchers").resolve(name), to);
    Files.setPosixFilePermissions(to, PosixFilePermissions.fromString("rwxr-xr-x"));
  }
}
