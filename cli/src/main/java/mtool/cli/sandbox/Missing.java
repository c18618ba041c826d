package mtool.cli.sandbox;

import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;

/** The server has no such file or folder, or none that it serves just now. */
public final class Missing extends Failure {
  public Missing(String message) {
    super(Exit.NO_FILE, message);
  }
}
