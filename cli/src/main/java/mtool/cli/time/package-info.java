/** The clock, waiting, retries and work in the background. */
@NullMarked
package mtool.cli.time;

import org.jspecify.annotations.NullMarked;
