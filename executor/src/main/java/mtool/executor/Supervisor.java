package mtool.executor;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import mtool.common.ExitStatus;
import mtool.executor.core.Effect;
import mtool.executor.core.Input;
import mtool.executor.core.Usage;
import mtool.executor.launch.LaunchException;
import mtool.executor.launch.Launches;
import mtool.executor.process.Family;
import mtool.executor.process.Processes;
import mtool.executor.process.Program;

/** Carries out the lifecycle's effects on tasks, and tells it what came of them. */
final class Supervisor {
  private record Running(Program program, Family family) {}

  private final Launches launches;
  private final Processes processes;
  private final Consumer<Input> lifecycle;
  private final TaskOutputs outputs;
  private final Map<Integer, Running> running = new HashMap<>();

  Supervisor(
      Launches launches, Processes processes, TaskOutputs outputs, Consumer<Input> lifecycle) {
    this.outputs = outputs;
    this.launches = launches;
    this.processes = processes;
    this.lifecycle = lifecycle;
  }

  /** Returns Started or LaunchFailed. */
  Input start(Effect.Start start) {
    int key = start.key();
    String folder = Launches.SANDBOX;
    try {
      if (!start.first()) {
        folder = launches.folderFor(start.task());
      }
      if (start.refusal() != null) {
        throw new LaunchException(start.refusal());
      }
      Program program = launches.task(start.task(), folder);

      running.put(
          key,
          new Running(
              program,
              processes.spawn(
                  outputs.prepare(key, program, launches.outputFolder(folder)),
                  new Family.Listener() {
                    @Override
                    public void exited(Family family, ExitStatus status, Usage usage) {
                      outputs.drain(key);
                      lifecycle.accept(new Input.Exited(key, status, usage));
                    }

                    @Override
                    public void gone() {
                      outputs.drain(key);
                      lifecycle.accept(new Input.Gone(key));
                    }
                  })));
      return new Input.Started(key, folder);
    } catch (LaunchException | IOException e) {
      return new Input.LaunchFailed(key, folder, String.valueOf(e.getMessage()));
    } finally {
      outputs.started(key);
    }
  }

  void signal(int key, int signal) {
    Running task = running.get(key);
    if (task != null) {
      processes.signal(task.family(), signal);
    }
  }

  /** How a running task was started. */
  Program program(int key) {
    return requireNonNull(running.get(key)).program();
  }

  void release(int key) {
    running.remove(key);
    outputs.release(key);
  }
}
