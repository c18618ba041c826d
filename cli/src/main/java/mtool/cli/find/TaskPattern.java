package mtool.cli.find;

import java.util.Arrays;
import mtool.cli.failure.Failure;
import mtool.cli.model.Task;

/** What the user typed for TASK, and how closely a task fits it. */
public final class TaskPattern {
  /** The kinds of match, closest first. Only the closest kind that any task has is taken. */
  public enum Fit {
    ID,
    NAME,
    GLOB,
    ID_START,
    NAME_PARTS,
    ID_PART,
    NONE
  }

  /** Fits every task. */
  public static final TaskPattern ANY = new TaskPattern("*");

  private final String text;
  private final String asName;
  private final boolean glob;

  public TaskPattern(String typed) {
    if (typed.isBlank()) {
      throw Failure.usage("TASK is empty; give an id, a name or a glob");
    }
    text = typed;
    asName = typed.startsWith("/") ? appName(typed) : typed.strip();
    glob = typed.contains("*") || typed.contains("?");
  }

  public Fit fit(Task task) {
    String id = task.id();
    String name = task.name();
    if (id.equals(text) || id.equals(text.strip())) {
      return Fit.ID;
    } else if (name.equals(text) || name.equals(asName)) {
      return Fit.NAME;
    } else if (glob) {
      return matches(asName, name) || matches(text, name) || matches(text, id)
          ? Fit.GLOB
          : Fit.NONE;
    } else if (id.startsWith(text)) {
      return Fit.ID_START;
    } else if (name.contains(asName) && ("." + name + ".").contains("." + asName + ".")) {
      return Fit.NAME_PARTS;
    }
    return id.contains(text) ? Fit.ID_PART : Fit.NONE;
  }

  @Override
  public String toString() {
    return text;
  }

  /** Marathon names the tasks of the app /prod/web "web.prod". */
  private static String appName(String appId) {
    return String.join(
        ".",
        Arrays.stream(appId.strip().split("/", -1))
            .filter(part -> !part.isEmpty())
            .toList()
            .reversed());
  }

  /** Matches * and ? by going back to the last star only, which a regular expression would not. */
  private static boolean matches(String pattern, String subject) {
    int p = 0;
    int star = -1;
    int resume = 0;
    for (int s = 0; s < subject.length(); ) {
      if (p < pattern.length() && pattern.charAt(p) == '*') {
        star = p++;
        resume = s;
      } else if (p < pattern.length()
          && (pattern.charAt(p) == '?' || pattern.charAt(p) == subject.charAt(s))) {
        p++;
        s++;
      } else if (star >= 0) {
        p = star + 1;
        s = ++resume;
      } else {
        return false;
      }
    }
    while (p < pattern.length() && pattern.charAt(p) == '*') {
      p++;
    }
    return p == pattern.length();
  }
}
