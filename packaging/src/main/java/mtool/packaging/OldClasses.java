package mtool.packaging;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** The AOT cache leaves out classes compiled for Java 5, as picocli's are: they lack stack maps. */
final class OldClasses {
  private OldClasses() {}

  /** Adds stack maps to one package's classes. Their code stays as it is. */
  static void upgrade(Path jar, String folder) throws IOException {
    ClassFile files =
        ClassFile.of(
            ClassFile.StackMapsOption.GENERATE_STACK_MAPS,
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofClassLoading(ClassLoader.getSystemClassLoader())));
    ClassTransform newVersion =
        (builder, element) ->
            builder.with(
                element instanceof ClassFileVersion
                    ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0)
                    : element);
    try (FileSystem contents = FileSystems.newFileSystem(jar)) {
      for (Path file : Tree.walk(contents.getPath(folder))) {
        if (file.toString().endsWith(".class")) {
          Files.write(
              file,
              files.transformClass(
                  files.parse(file),
                  newVersion.andThen(
                      ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL))));
        }
      }
    }
  }
}
