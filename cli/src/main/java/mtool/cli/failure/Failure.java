package mtool.cli.failure;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** Something that the user is told in a line or two: the cause, then the next step. */
public class Failure extends RuntimeException {
  public final Exit exit;

  public Failure(Exit exit, String message) {
    this(exit, message, null);
  }

  public Failure(Exit exit, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.exit = exit;
  }

  public static Failure usage(String message) {
    return new Failure(Exit.USAGE, message);
  }

  /** Why a file could not be used, without the exception's habit of saying only its name. */
  public static String reason(IOException e) {
    return switch (e) {
      case NoSuchFileException _ -> "no such file or folder";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> "something else has that name";
      case CharacterCodingException _ -> "it is not UTF-8 text; save it as UTF-8";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> String.valueOf(e.getMessage());
    };
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
