package mtool.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Trains the AOT caches of a staged installation on real work, against {@code mtool local}. */
final class Caches {
  private static final String RECORD = "-XX:AOTMode=record -XX:AOTConfiguration=";

  private Caches() {}

  static void train(Path home) throws IOException, InterruptedException {
    // Not beside the stage: a path in MTOOL_EXECUTOR_JAVA_OPTS cannot hold a space.
    Path scratch = Files.createTempDirectory("mtool-training");
    Path mtool = home.resolve("bin/mtool");
    Process local =
        new ProcessBuilder(mtool.toString(), "local", "--port", "0")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      String master =
          Objects.requireNonNullElse(local.inputReader().readLine(), "").replaceFirst(".*=", "");
      Map<String, String> env =
          Map.of(
              "MESOS_MASTER",
              master,
              "HOME",
              scratch.toString(),
              "XDG_STATE_HOME",
              scratch.resolve("state").toString());
      Path task =
          Files.writeString(
              scratch.resolve("task.json"),
              """
              {"name": "training", "data": "%s", "executor": {"executor_id": {"value": "training"}, "command": {"value": "exec \\"$EXECUTOR\\""}}}
              """
                  .formatted(
                      Base64.getEncoder()
                          .encodeToString(
                              "seq 300000; echo oops >&2; sleep 0.5 & exit 7".getBytes(UTF_8))));
      Tree.run(
          env,
          7,
          mtool,
          "run",
          "--task",
          task,
          "--env",
          "EXECUTOR=" + home.resolve("libexec/mtool-executor"),
          "--env",
          "MTOOL_EXECUTOR_JAVA_OPTS=" + RECORD + scratch.resolve("mtool-executor"));
      // The recording is written as the executor exits.
      local.children().forEach(executor -> executor.onExit().join());
      java(
          home,
          "mtool",
          env,
          "-XX:AOTMode=record",
          "-XX:AOTConfiguration=" + scratch.resolve("mtool"),
          "-Dmtool.terminals=",
          "mtool.cli.Training",
          "training");
      for (String program : List.of("mtool", "mtool-executor")) {
        java(
            home,
            program,
            env,
            "-XX:AOTMode=create",
            "-XX:AOTConfiguration=" + scratch.resolve(program),
            "-XX:AOTCache=" + home.resolve("lib/" + program + ".aot"));
      }
    } finally {
      local.destroy();
      local.waitFor();
      Tree.delete(scratch);
    }
  }

  private static void java(Path home, String program, Map<String, String> env, String... arguments)
      throws IOException, InterruptedException {
    Stream<Object> start =
        Stream.of(
            home.resolve("runtime/bin/java"),
            "@" + home.resolve("lib/" + program + ".options"),
            "-cp",
            home.resolve("lib/" + program + ".jar"));
    Tree.run(env, 0, Stream.concat(start, Stream.of(arguments)).toArray());
  }
}
