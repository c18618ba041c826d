package mtool.cli.sandbox;

import java.util.ArrayDeque;
import java.util.Deque;
import mtool.cli.failure.Failure;

/**
 * A task's folder on its agent.
 *
 * @param settled whether its executor has ended, so that no file in it can shrink any more
 */
public record Sandbox(RemotePath folder, boolean settled) {
  /** A path that the user typed, or that a label gave. It must stay within the folder. */
  public RemotePath resolve(String typed) {
    Deque<String> parts = new ArrayDeque<>();
    for (String part : typed.split("/", -1)) {
      if (part.equals("..") && parts.pollLast() == null) {
        throw Failure.usage("'" + typed + "' leads out of the sandbox; give a path within it");
      } else if (!part.isEmpty() && !part.equals(".") && !part.equals("..")) {
        parts.add(part);
      }
    }
    return folder.resolve(String.join("/", parts));
  }
}
