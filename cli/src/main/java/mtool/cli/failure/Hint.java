package mtool.cli.failure;

/**
 * What the user might do next. The command layer puts it into words.
 *
 * @param subject the task, run or address that it is about, where there is one
 */
public record Hint(Next next, String subject) {}
