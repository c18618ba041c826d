package mtool.executor.core;

/** A task can have one check of each kind. */
public enum CheckKind {
  /** Reports healthy or not, and kills. */
  HEALTH,
  /** Reports its result, and never kills. */
  PLAIN
}
