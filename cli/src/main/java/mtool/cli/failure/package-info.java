/** Failures, and the exit codes that they map to. */
@NullMarked
package mtool.cli.failure;

import org.jspecify.annotations.NullMarked;
