/** Runs command, HTTP and TCP checks. */
@NullMarked
package mtool.executor.check;

import org.jspecify.annotations.NullMarked;
