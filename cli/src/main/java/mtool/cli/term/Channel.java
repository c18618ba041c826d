package mtool.cli.term;

/** Where output goes. */
public enum Channel {
  OUT,
  ERR
}
