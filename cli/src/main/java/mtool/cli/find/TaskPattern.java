package mtool.cli.find;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mtool.cli.archive.RunRecord;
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
    FRAMEWORK,
    NONE
  }

  /** Fits every task. */
  public static final TaskPattern ANY = new TaskPattern("*");

  private final String text;
  private final String asName;
  private final boolean glob;
  private final Set<String> frameworkIds = ConcurrentHashMap.newKeySet();

  public TaskPattern(String typed) {
    if (typed.isBlank()) {
      throw Failure.usage("TASK is empty; give an id, a name or a glob");
    }
    text = typed;
    asName = typed.startsWith("/") ? Task.appName(typed) : typed.strip();
    glob = typed.contains("*") || typed.contains("?");
  }

  public Fit fit(Task task) {
    String id = task.id();
    String name = task.name();
    if (id.equals(text) || id.equals(text.strip())) {
      return Fit.ID;
    } else if (name.equals(text) || name.equals(asName) || isPodOf(task)) {
      return Fit.NAME;
    } else if (glob) {
      return matches(asName, name)
              || matches(text, name)
              || matches(text, id)
              || (text.startsWith("/") && matches(text, task.service()))
          ? Fit.GLOB
          : Fit.NONE;
    } else if (id.startsWith(text)) {
      return Fit.ID_START;
    } else if (name.contains(asName) && ("." + name + ".").contains("." + asName + ".")) {
      return Fit.NAME_PARTS;
    }
    return id.contains(text)
        ? Fit.ID_PART
        : frameworkIds.contains(task.frameworkId()) ? Fit.FRAMEWORK : Fit.NONE;
  }

  /** Whether this means a recorded run beyond doubt, and not by a mere part of a name. */
  public boolean surelyMeans(RunRecord record) {
    return fit(record.task()).compareTo(Fit.GLOB) <= 0
        || record.frameworkName().filter(text::equals).isPresent();
  }

  /** Whether this names the task's pod, or the task by way of its pod. */
  boolean isPodOf(Task task) {
    return task.pod().isPresent() && task.names().lastIndexOf(asName) > 0;
  }

  /** From now on it fits all the tasks of a framework, as a Spark application's name should. */
  void standFor(String frameworkId) {
    frameworkIds.add(frameworkId);
  }

  boolean isGlob() {
    return glob;
  }

  /** The name that it would be, if it is one. */
  String asName() {
    return asName;
  }

  @Override
  public String toString() {
    return text;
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
