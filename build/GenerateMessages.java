import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.FileDescriptor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Generates current Java classes from the descriptors in Mesos's jar, whose own classes are too old
 * for a protobuf-java without known flaws. Arguments: protoc, and the output folder.
 */
final class GenerateMessages {
  private GenerateMessages() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Path protoc = Path.of(args[0]);
    Path output = Files.createDirectories(Path.of(args[1]));
    Path done = output.resolveSibling("messages.done");
    if (Files.exists(done)
        && Math.max(
                protoc.toFile().lastModified(),
                Path.of("../build/GenerateMessages.java").toFile().lastModified())
            < done.toFile().lastModified()) {
      return;
    }
    Path descriptors = protoc.resolveSibling("mesos.descriptors");
    List<String> command =
        new ArrayList<>(
            List.of(
                protoc.toString(), "--descriptor_set_in=" + descriptors, "--java_out=" + output));
    FileDescriptorSet.Builder set = FileDescriptorSet.newBuilder();
    for (FileDescriptor file :
        List.of(
            org.apache.mesos.v1.Protos.getDescriptor(),
            org.apache.mesos.v1.agent.Protos.getDescriptor(),
            org.apache.mesos.v1.executor.Protos.getDescriptor(),
            org.apache.mesos.v1.scheduler.Protos.getDescriptor())) {
      set.addFile(file.toProto());
      command.add(file.getName());
    }
    Files.write(descriptors, set.build().toByteArray());
    if (!protoc.toFile().setExecutable(true)
        || new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new IOException("protoc failed");
    }
    Files.writeString(done, "");
  }
}
