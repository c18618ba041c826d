package mtool.cli.command;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import mtool.cli.config.Setting;
import picocli.CommandLine;

/** Adds the connection flags to a parser, and reads them back. */
final class ConnectionOptions {
  private ConnectionOptions() {}

  /** Each costs start-up time, so a caller may leave out those that were not typed. */
  static void addTo(CommandLine.Model.CommandSpec spec, Predicate<Setting> wanted) {
    for (Setting setting : Setting.values()) {
      if (wanted.test(setting)) {
        CommandLine.Model.OptionSpec.Builder option =
            CommandLine.Model.OptionSpec.builder(setting.flag).description(setting.description);
        spec.addOption(
            (setting.label.isEmpty()
                    ? option.type(boolean.class)
                    : option.type(String.class).paramLabel(setting.label))
                .build());
      }
    }
  }

  static boolean isOne(CommandLine.Model.OptionSpec option) {
    return Stream.of(Setting.values())
        .anyMatch(setting -> setting.flag.equals(option.longestName()));
  }

  static Map<Setting, String> given(CommandLine.ParseResult parsed) {
    Map<Setting, String> given = new EnumMap<>(Setting.class);
    for (Setting setting : Setting.values()) {
      if (parsed.hasMatchedOption(setting.flag)) {
        Object value = parsed.matchedOption(setting.flag).getValue();
        given.put(setting, String.valueOf(value));
      }
    }
    return given;
  }
}
