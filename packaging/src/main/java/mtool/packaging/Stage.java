package mtool.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/** Lays out the two installations, as they are before they are packed. */
record Stage(Path root, String version, Path cli, Path executor) {
  /** java.management and java.security.sasl are for the ZooKeeper client, and java.xml for S3. */
  private static final String MODULES =
      "java.base,java.logging,java.management,java.security.sasl,java.xml,jdk.httpserver,jdk.net,jdk.unsupported";

  /** The CLI's holds the executor too, and one runtime serves both, so one cache does. */
  void layOut() throws IOException, InterruptedException {
    Tree.run(
        Map.of(),
        0,
        Path.of(System.getProperty("java.home"), "bin", "jlink"),
        "--add-modules",
        MODULES,
        "--strip-java-debug-attributes",
        "--no-header-files",
        "--no-man-pages",
        "--output",
        cli.resolve("runtime"));
    program("mtool", "cli", "bin");
    program("mtool-executor", "executor", "libexec");
    OldClasses.upgrade(cli.resolve("lib/mtool.jar"), "picocli");
    Caches.train(cli);

    Tree.copy(cli.resolve("runtime"), executor.resolve("runtime"));
    Tree.copy(cli.resolve("libexec"), executor.resolve("bin"));
    for (String suffix : List.of(".jar", ".options", ".aot")) {
      Tree.copy(
          cli.resolve("lib/mtool-executor" + suffix),
          executor.resolve("lib/mtool-executor" + suffix));
    }
    Tree.write(executor.resolve("THIRD-PARTY.txt"), licences("executor"));

    Tree.write(cli.resolve("THIRD-PARTY.txt"), licences("cli"));
    Tree.write(cli.resolve("share/man/man1/mtool.1"), ManPage.of(version));
    Tree.write(
        cli.resolve("share/completions/mtool.bash"),
        Tree.run(Map.of(), 0, cli.resolve("bin/mtool"), "completion", "bash"));
    Tree.write(
        cli.resolve("share/completions/_mtool"),
        Tree.run(Map.of(), 0, cli.resolve("bin/mtool"), "completion", "zsh"));
    Tree.copy(root.resolve("docs"), cli.resolve("share/doc/mtool"));
    Tree.copy(root.resolve("packaging/examples"), cli.resolve("share/doc/mtool/examples"));
  }

  private void program(String name, String module, String launcherFolder) throws IOException {
    Path launcher = cli.resolve(launcherFolder).resolve(name);
    Tree.copy(root.resolve("packaging/launchers/" + name), launcher);
    Files.setPosixFilePermissions(launcher, PosixFilePermissions.fromString("rwxr-xr-x"));
    Tree.copy(
        root.resolve("packaging/launchers/" + name + ".options"),
        cli.resolve("lib/" + name + ".options"));
    Tree.copy(root.resolve(module + "/target/program.jar"), cli.resolve("lib/" + name + ".jar"));
  }

  private String licences(String module) throws IOException {
    return Licences.of(
        root.resolve(module + "/target/libraries.txt"), root.resolve("packaging/licences"));
  }
}
