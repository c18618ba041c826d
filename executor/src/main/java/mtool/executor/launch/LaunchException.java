package mtool.executor.launch;

/** A task cannot be started. The message is for its owner, and names the cause. */
public final class LaunchException extends Exception {
  public LaunchException(String message) {
    super(message);
  }
}
