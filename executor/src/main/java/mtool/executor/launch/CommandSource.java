package mtool.executor.launch;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.List;
import java.util.regex.Pattern;
import mtool.common.MessageJson;
import org.apache.mesos.v1.Protos.CommandInfo;
import org.apache.mesos.v1.Protos.ContainerInfo;
import org.apache.mesos.v1.Protos.Environment;
import org.apache.mesos.v1.Protos.TaskInfo;

/** Finds a task's command: in the TaskInfo, in the executor's arguments, or in its data. */
final class CommandSource {
  private static final String MOVE_IT =
      ", which only the agent can give; put it on the executor instead";

  private CommandSource() {}

  static CommandInfo of(TaskInfo task, List<ByteString> arguments) throws LaunchException {
    CommandInfo command =
        task.hasCommand()
            ? task.getCommand()
            : arguments.isEmpty() ? ofData(task.getData()) : ofArguments(arguments);
    if (command.getValue().isBlank()) {
      throw new LaunchException(
          "the task has no command; give one as the executor's arguments, or in the task's data");
    }
    ContainerInfo container = task.getContainer();
    if (container.hasDocker() || container.getMesos().hasImage()) {
      throw new LaunchException("the task has an image of its own" + MOVE_IT);
    }
    if (container.getVolumesCount() > 0
        || container.getNetworkInfosCount() > 0
        || container.hasRlimitInfo()) {
      throw new LaunchException(
          "the task has a volume, a network or an rlimit of its own" + MOVE_IT);
    }
    if (command.hasUser() && !command.getUser().equals(System.getProperty("user.name"))) {
      throw new LaunchException(
          "the task has a user of its own ('" + command.getUser() + "')" + MOVE_IT);
    }
    if (command.getUrisCount() > 0) {
      throw new LaunchException("the task has a URI of its own" + MOVE_IT);
    }
    for (Environment.Variable variable : command.getEnvironment().getVariablesList()) {
      if (variable.getType() == Environment.Variable.Type.SECRET) {
        throw new LaunchException(
            "the task has a secret of its own ('" + variable.getName() + "')" + MOVE_IT);
      }
    }
    return command;
  }

  private static CommandInfo ofArguments(List<ByteString> arguments) throws LaunchException {
    if (arguments.getFirst().toStringUtf8().equals("-c")) {
      if (arguments.size() != 2) {
        throw new LaunchException(
            "-c takes one shell line, not "
                + (arguments.size() - 1)
                + " arguments; quote it, as in -c 'a && b'");
      }
      return CommandInfo.newBuilder().setValueBytes(arguments.get(1)).build();
    }
    CommandInfo.Builder command =
        CommandInfo.newBuilder().setShell(false).setValueBytes(arguments.getFirst());
    arguments.forEach(command::addArgumentsBytes);
    return command.build();
  }

  private static CommandInfo ofData(ByteString data) throws LaunchException {
    String text = data.toStringUtf8();
    // A shell line can start with a brace too, but never with a brace and a quoted key.
    if (text.startsWith("{\"")
        || (text.indexOf('{') >= 0
            && Pattern.compile("\\s*\\{\\s*\"\\w+\"\\s*:").matcher(text).lookingAt())) {
      try {
        return MessageJson.merge(text, CommandInfo.newBuilder()).build();
      } catch (InvalidProtocolBufferException
          | com.google.protobuf.UninitializedMessageException e) {
        throw new LaunchException(
            "the task's data is not a CommandInfo in JSON: " + e.getMessage());
      }
    }
    return CommandInfo.newBuilder()
        .setValueBytes(text.startsWith("|") ? data.substring(1) : data)
        .build();
  }
}
