package mtool.packaging;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** The directions in which modules and packages may depend on each other. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("mtool");

  @Test
  void modules() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("common")
        .definedBy("mtool.common..")
        .layer("executor")
        .definedBy("mtool.executor..")
        .layer("local")
        .definedBy("mtool.local..")
        .layer("cli")
        .definedBy("mtool.cli..")
        .whereLayer("common")
        .mayNotAccessAnyLayer()
        .whereLayer("executor")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("executor")
        .mayOnlyAccessLayers("common")
        .whereLayer("local")
        .mayOnlyAccessLayers("common")
        .check(CODE);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("mtool.(*).(*)..").should().beFreeOfCycles().check(CODE);
  }

  @Test
  void onlyCommandsStartLocal() {
    noClasses()
        .that()
        .resideInAPackage("mtool.cli..")
        .and()
        .resideOutsideOfPackage("mtool.cli.command")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("mtool.local..")
        .check(CODE);
  }

  @Test
  void theLifecycleDoesNoIoAndReadsNoClock() {
    noClasses()
        .that()
        .resideInAPackage("mtool.executor.core")
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.(io|nio|net)\\..*|java\\.lang\\.(System|Thread)|java\\.time\\.(Instant|Clock)|mtool\\.executor\\.(?!core\\.).*")
        .check(CODE);
  }

  @Test
  void onlyTheExecutorMakesNativeCalls() {
    noClasses()
        .that()
        .resideOutsideOfPackage("mtool.executor..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("java.lang.foreign")
        .check(CODE);
  }

  @Test
  void theExecutorLeavesNoChildForTheJdkToReap() {
    noClasses()
        .that()
        .resideInAPackage("mtool.executor..")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(ProcessBuilder.class, ProcessHandle.class)
        .check(CODE);
  }
}
