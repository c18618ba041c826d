package mtool.cli.save;

import java.util.List;

/**
 * What goes into a record.
 *
 * @param globs more files to keep
 * @param mostBytes of each log, with its rotated parts
 * @param writer the command's name
 */
public record SaveOptions(List<String> globs, long mostBytes, String writer) {
  public SaveOptions {
    globs.forEach(FileGlob::new);
  }
}
