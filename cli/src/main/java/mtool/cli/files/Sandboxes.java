package mtool.cli.files;

import mtool.cli.failure.Failure;
import mtool.cli.failure.Listener;
import mtool.cli.model.Task;

/** Finds the files of runs. */
public interface Sandboxes {
  /** For when there is no cluster to ask. */
  Sandboxes NONE =
      new Sandboxes() {
        @Override
        public Sandbox locate(Task task) {
          throw new Failure.Missing("there is no cluster to ask about " + task.id());
        }

        @Override
        public boolean isUp(Task task) {
          return true;
        }

        @Override
        public boolean mayStillWrite(Task task) {
          return false;
        }
      };

  /** Throws {@link Failure.Missing} if the run has no files to be had. */
  Sandbox locate(Task task);

  /** Whether the place that keeps the files answers now, so that a missing file is really so. */
  boolean isUp(Task task);

  /** A task that the master has declared dead writes on until its executor has stopped it. */
  boolean mayStillWrite(Task task);

  /** Locates a sandbox that is to be shown, and tells its caveats. */
  default Sandbox open(Task task, Listener listener) {
    Sandbox sandbox = locate(task);
    sandbox.caveats().forEach(listener::remark);
    return sandbox;
  }
}
