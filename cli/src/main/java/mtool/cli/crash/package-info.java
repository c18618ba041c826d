/** Finds, in the last lines of a program's output, the error that ended it. */
@NullMarked
package mtool.cli.crash;

import org.jspecify.annotations.NullMarked;
