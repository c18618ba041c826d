package mtool.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Refusals, in the words of Mesos's source. */
class ExecTest extends WithFakeMesos {
  private void answer(int status, String body) {
    mesos.agentHook = exchange -> FakeMesos.reply(exchange, status, body);
  }

  @Test
  void aRefusalNamesWhatIsLacking() throws IOException {
    mesos.add("t", "RUNNING", "");
    answer(401, "");
    mesos.mtool("exec", "t", "--", "ls").fails(5, "read-write API");
    answer(403, "");
    mesos
        .mtool("exec", "t", "--", "ls")
        .fails(5, "launch_nested_container_sessions_as_user", "container_exec");
    mesos.mtool("exec", "-i", "t", "--", "ls").fails(5, "attach_containers_input");
    answer(411, "Length Required");
    mesos.mtool("exec", "-i", "t", "--", "ls").fails(125, "nothing was run", "gateway");
    mesos.edit("t", task -> task.putObject("container").put("type", "DOCKER"));
    answer(400, "Nested containers are not supported");
    mesos
        .mtool("exec", "t", "--", "ls", "-l")
        .fails(125, "ssh localhost 'docker exec -i mesos-c ls -l'");
    mesos.move("t", "FAILED");
    mesos.mtool("exec", "t", "--", "ls").fails(125, "t is FAILED");
  }

  @Test
  void aLaunchIsNeverSentTwice() throws IOException {
    mesos.add("t", "RUNNING", "");
    AtomicInteger launches = new AtomicInteger();
    mesos.agentHook =
        _ -> {
          throw new IOException("dropped " + launches.incrementAndGet());
        };
    mesos.mtool("exec", "t", "--", "ls").fails(125, "may have run");
    assertThat(launches).hasValue(1);
  }
}
