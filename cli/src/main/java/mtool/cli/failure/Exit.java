package mtool.cli.failure;

/** The exit codes. */
public enum Exit {
  OK(0, "done"),
  OTHER(1, "anything else"),
  USAGE(2, "wrong usage or configuration"),
  NO_TASK(3, "no such task, or an ambiguous one"),
  UNREACHABLE(4, "master or agent unreachable"),
  REFUSED(5, "credentials refused"),
  NO_FILE(6, "no such file, or no sandbox"),
  NOT_RUN(125, "run, attach: the task could not be run");

  public final int code;
  public final String meaning;

  Exit(int code, String meaning) {
    this.code = code;
    this.meaning = meaning;
  }
}
