package mtool.packaging;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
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

  @Test
  void theLayersOfTheCli() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("command")
        .definedBy("mtool.cli.command", "mtool.cli.term")
        .layer("jobs")
        .definedBy(
            "mtool.cli.logs",
            "mtool.cli.why",
            "mtool.cli.crash",
            "mtool.cli.triage",
            "mtool.cli.events",
            "mtool.cli.save",
            "mtool.cli.exec",
            "mtool.cli.run")
        .layer("find and files")
        .definedBy("mtool.cli.find", "mtool.cli.files")
        .layer("sources")
        .definedBy("mtool.cli.cluster", "mtool.cli.archive", "mtool.cli.config", "mtool.cli.net")
        .layer("model")
        .definedBy("mtool.cli.model", "mtool.cli.text", "mtool.cli.failure", "mtool.cli.time")
        .whereLayer("jobs")
        .mayOnlyAccessLayers("find and files", "sources", "model")
        .whereLayer("find and files")
        .mayOnlyAccessLayers("sources", "model")
        .whereLayer("sources")
        .mayOnlyAccessLayers("model")
        .whereLayer("model")
        .mayNotAccessAnyLayer()
        .ensureAllClassesAreContainedInArchitectureIgnoring(resideOutsideOfPackage("mtool.cli.*.."))
        .check(CODE);
  }

  @Test
  void onlyCommandsKnowPicocliOrATerminal() {
    noClasses()
        .that()
        .resideInAPackage("mtool.cli.*..")
        .and()
        .resideOutsideOfPackages("mtool.cli.command", "mtool.cli.term")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("picocli..", "org.jline..", "mtool.cli.term")
        .check(CODE);
  }

  @Test
  void onlyTheClockReadsTheTimeOrSleeps() {
    noClasses()
        .that()
        .resideInAPackage("mtool.cli..")
        .and()
        .resideOutsideOfPackage("mtool.cli.time")
        .should()
        .callMethodWhere(
            com.tngtech.archunit.base.DescribedPredicate.describe(
                "it reads the time or sleeps",
                call ->
                    call.getTarget()
                        .getFullName()
                        .matches("java\\.\\S*\\.(now|nanoTime|currentTimeMillis|sleep)\\(.*")))
        .check(CODE);
  }
}
