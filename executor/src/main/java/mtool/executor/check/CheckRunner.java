package mtool.executor.check;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import mtool.common.ExitStatus;
import mtool.common.Signals;
import mtool.executor.core.CheckKind;
import mtool.executor.core.CheckResult;
import mtool.executor.core.Effect;
import mtool.executor.core.Input;
import mtool.executor.core.Probe;
import mtool.executor.core.Usage;
import mtool.executor.launch.Launches;
import mtool.executor.process.Family;
import mtool.executor.process.Processes;
import mtool.executor.process.Program;

/** Runs checks and stops them. Every method is called on the loop's thread. */
public final class CheckRunner {
  /** One run of a check. Its result counts only while it is the current one. */
  private static final class Run {
    Runnable cancel = () -> {};
  }

  private final Processes processes;
  private final Executor loop;
  private final Consumer<Input> lifecycle;
  private final Map<CheckKind, Map<Integer, Run>> runs =
      Map.of(CheckKind.HEALTH, new HashMap<>(), CheckKind.PLAIN, new HashMap<>());

  public CheckRunner(Processes processes, Executor loop, Consumer<Input> lifecycle) {
    this.processes = processes;
    this.loop = loop;
    this.lifecycle = lifecycle;
  }

  public void run(Effect.RunCheck check, Program task) {
    Run run = new Run();
    runsOf(check.kind()).put(check.key(), run);
    Consumer<CheckResult> report =
        result ->
            loop.execute(
                () -> {
                  if (runsOf(check.kind()).remove(check.key(), run)) {
                    lifecycle.accept(new Input.Checked(check.key(), check.kind(), result));
                  }
                });
    switch (check.probe()) {
      case Probe.Command command -> spawn(run, Launches.check(command.command(), task), report);
      case Probe.Http http ->
          run.cancel =
              Thread.startVirtualThread(() -> report.accept(NetworkProbes.http(http)))::interrupt;
      case Probe.Tcp tcp ->
          run.cancel =
              Thread.startVirtualThread(() -> report.accept(NetworkProbes.tcp(tcp)))::interrupt;
    }
  }

  public void cancel(Effect.CancelCheck check) {
    Run run = runsOf(check.kind()).remove(check.key());
    if (run != null) {
      run.cancel.run();
    }
  }

  private Map<Integer, Run> runsOf(CheckKind kind) {
    return requireNonNull(runs.get(kind));
  }

  private void spawn(Run run, Program program, Consumer<CheckResult> report) {
    try {
      Family family =
          processes.spawn(
              program,
              new Family.Listener() {
                @Override
                public void exited(Family ended, ExitStatus status, Usage usage) {
                  processes.signal(ended, Signals.KILL);
                  report.accept(new CheckResult.Command(status));
                }

                @Override
                public void gone() {}
              });
      run.cancel = () -> processes.signal(family, Signals.KILL);
    } catch (IOException e) {
      report.accept(new CheckResult.None(String.valueOf(e.getMessage())));
    }
  }
}
