package mtool.executor.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import mtool.executor.core.Events;
import org.apache.mesos.v1.Protos.CommandInfo;
import org.apache.mesos.v1.Protos.TaskInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandSourceTest {
  private static CommandInfo command(TaskInfo.Builder task, String... arguments)
      throws LaunchException {
    return CommandSource.of(
        task.build(), Stream.of(arguments).map(ByteString::copyFromUtf8).toList());
  }

  @Test
  void theFirstOfThreePlacesWins() throws LaunchException {
    assertThat(
            command(
                    Events.task("t", "data").setCommand(CommandInfo.newBuilder().setValue("own")),
                    "argument")
                .getValue())
        .isEqualTo("own");
    assertThat(command(Events.task("t", "data"), "-c", "a && b"))
        .returns("a && b", CommandInfo::getValue)
        .returns(true, CommandInfo::getShell);
    assertThat(command(Events.task("t", "data"), "prog", "a b").getArgumentsList())
        .containsExactly("prog", "a b");
    assertThat(command(Events.task("t", "data")).getValue()).isEqualTo("data");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "|echo a | cat#echo a | cat",
        "{\"value\":\"é\"}#é",
        "{ \"value\": \"spaced\" }#spaced",
        "{ a; b; }#{ a; b; }"
      })
  void dataIsJsonOrAShellLine(String data, String line) throws LaunchException {
    assertThat(command(Events.task("t", data)).getValue()).isEqualTo(line);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "|#no command",
        "{\"valu\":\"x\"}#valu",
        "{\"value\":#not a CommandInfo",
        "{\"value\":\"x\",\"user\":\"other\"}#put it on the executor",
        "{\"value\":\"x\",\"uris\":[{\"value\":\"u\"}]}#a URI of its own",
        "{\"value\":\"x\",\"uris\":[{}]}#not a CommandInfo",
        "{\"value\":\"x\",\"environment\":{\"variables\":[{\"name\":\"K\",\"type\":\"SECRET\"}]}}#a"
            + " secret of its own"
      })
  void aBadCommandNamesItsCause(String data, String words) {
    assertThatThrownBy(() -> command(Events.task("t", data)))
        .isInstanceOf(LaunchException.class)
        .hasMessageContaining(words);
  }

  @Test
  void anIdIsNeverAPathAndARepeatGetsAnotherFolder(@TempDir Path sandbox) throws IOException {
    TaskFolders folders = new TaskFolders(sandbox);
    List<String> made = new ArrayList<>();
    for (String id :
        List.of("web.1", "web.1", "../../x", "..", "", "/etc", "a\0b", "é".repeat(255))) {
      made.add(folders.create(id));
      assertThat(sandbox.resolve(made.getLast()).toRealPath().getParent())
          .isEqualTo(sandbox.toRealPath().resolve("tasks"));
    }
    assertThat(made).startsWith("tasks/web.1").doesNotHaveDuplicates();
  }
}
