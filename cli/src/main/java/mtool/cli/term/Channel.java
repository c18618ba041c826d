package mtool.cli.term;

/** One of the three standard streams. */
public enum Channel {
  IN,
  OUT,
  ERR
}
