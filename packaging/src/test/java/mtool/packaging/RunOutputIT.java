package mtool.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code run} when its output, its journal or its environment is not as usual. */
class RunOutputIT {
  private static Result shell(String line) throws Exception {
    return Installed.shell(
        "export HOME=$PWD MESOS_MASTER=$2; unset XDG_STATE_HOME; m=$1; " + line,
        Installed.MTOOL,
        TestCluster.shared().address());
  }

  @Test
  void aClosedPipeOrAFullDiskIsNoSuccess() throws Exception {
    assertThat(
            shell(
                "{ \"$m\" run --name piped -- sh -c 'seq 1000000; exit 7'; echo code $? >&2; } | head -1"))
        .returns("1\n", Result::out)
        .extracting(Result::err)
        .asString()
        .contains("code 141");
    Result full = shell("\"$m\" attach piped >/dev/full");
    assertThat(full.code()).isEqualTo(1);
    assertThat(full.err()).contains("cannot write the output");
    shell("\"$m\" kill piped").succeeded();
  }

  @ParameterizedTest
  @CsvSource({"INT,1", "INT,2", "TERM,2"})
  void signalsAreHeardWhileNobodyReadsTheOutput(String signal, int processors) throws Exception {
    String name = "blocked" + signal + processors;
    ProcessBuilder builder =
        new ProcessBuilder(
                "/usr/bin/env",
                "--default-signal=INT",
                Installed.MTOOL,
                "run",
                "--master",
                TestCluster.shared().address(),
                "--name",
                name,
                "--",
                "sh",
                "-c",
                "seq 1000000; exec sleep 600")
            .redirectError(ProcessBuilder.Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(Installed.environment());
    builder.environment().put("MTOOL_JAVA_OPTS", "-XX:ActiveProcessorCount=" + processors);
    Process client = builder.start();
    try {
      Child.await("a full pipe", () -> client.getInputStream().available() >= 60_000);
      Installed.shell("kill -s " + signal + " " + client.pid()).succeeded();
      assertThat(client.waitFor(1, TimeUnit.MINUTES)).as("left after SIG" + signal).isTrue();
      assertThat(client.exitValue()).isEqualTo(143);
    } finally {
      client.destroyForcibly();
    }
    TestCluster.shared().mtool("kill", name).succeeded();
  }

  @Test
  void killWorksThoughTheJournalCannotBeWritten() throws Exception {
    shell(
            "\"$m\" run -d --name nospace -- sleep 600 && ln -s /dev/full .local/state/mtool/runs/nospace.json.tmp")
        .succeeded();
    assertThat(shell("\"$m\" kill nospace").succeeded().err()).contains("The kill goes ahead");
    assertThat(TestCluster.shared().frameworks()).noneMatch(name -> name.contains("nospace"));
  }

  @Test
  void variablesThatTheLauncherChangesReachTheTaskAsTheUserSetThem() throws Exception {
    assertThat(
            shell(
                    "LC_ALL=POSIX JAVA_TOOL_OPTIONS=-Dx=1 \"$m\" run --dry-run -e LC_ALL -e JAVA_TOOL_OPTIONS true")
                .json()
                .at("/command/environment/variables")
                .findValuesAsText("value"))
        .containsExactly("POSIX", "-Dx=1");
    assertThat(shell("unset LC_ALL; \"$m\" run --dry-run -e LC_ALL true").code()).isEqualTo(2);
  }
}
