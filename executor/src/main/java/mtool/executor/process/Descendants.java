package mtool.executor.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The executor's living descendants at one moment, read from /proc. */
final class Descendants {
  static final Descendants NONE = new Descendants(List.of());

  record Member(int pid, int parent, int session) {}

  /** Parents come before their children. */
  private final List<Member> members;

  private Descendants(List<Member> members) {
    this.members = members;
  }

  static Descendants read() {
    Map<Integer, List<Member>> children = new HashMap<>();
    byte[] buffer = new byte[256];
    for (String name : Objects.requireNonNullElse(new File("/proc").list(), new String[0])) {
      Member member = Character.isDigit(name.charAt(0)) ? member(name, buffer) : null;
      if (member != null) {
        children.computeIfAbsent(member.parent(), _ -> new ArrayList<>()).add(member);
      }
    }
    List<Member> members = new ArrayList<>(children.getOrDefault(self(), List.of()));
    for (int i = 0; i < members.size(); i++) {
      members.addAll(Objects.requireNonNullElse(children.remove(members.get(i).pid()), List.of()));
    }
    return new Descendants(members);
  }

  List<Member> all() {
    return members;
  }

  /**
   * The processes in the given sessions, and their descendants. The set is brought up to date: a
   * descendant's own session joins it, so that it stays traced when its parent dies.
   */
  List<Member> trace(Set<Integer> sessions) {
    Map<Integer, Member> found = new LinkedHashMap<>();
    Set<Integer> inUse = new HashSet<>();
    for (Member member : members) {
      if (sessions.contains(member.session()) || found.containsKey(member.parent())) {
        found.put(member.pid(), member);
        sessions.add(member.session());
        inUse.add(member.session());
      }
    }
    // An empty session's number may be given to a stranger.
    sessions.retainAll(inUse);
    return List.copyOf(found.values());
  }

  private static int self() {
    return Libc.GETPID.call();
  }

  /** Zombies count: they still hold their session, and are about to be reaped. */
  private static @Nullable Member member(String pid, byte[] buffer) {
    try (InputStream in = new FileInputStream("/proc/" + pid + "/stat")) {
      String stat = new String(buffer, 0, Math.max(0, in.read(buffer)), ISO_8859_1);
      String[] fields = stat.substring(stat.lastIndexOf(')') + 1).split(" ", 6);
      return fields.length < 6
          ? null
          : new Member(
              Integer.parseInt(pid), Integer.parseInt(fields[2]), Integer.parseInt(fields[4]));
    } catch (IOException _) {
      return null;
    }
  }
}
