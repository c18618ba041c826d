package mtool.cli.net;

import mtool.cli.failure.Exit;
import mtool.cli.failure.Failure;

/** A server answered, but not with success. */
public final class StatusFailure extends Failure {
  public final int status;
  public final String body;
  final String location;

  StatusFailure(Exit exit, String message, int status, String body, String location) {
    super(exit, message);
    this.status = status;
    this.body = body;
    this.location = location;
  }
}
