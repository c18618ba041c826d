/** The user's terminal, and the layout of what we print. */
@NullMarked
package mtool.cli.term;

import org.jspecify.annotations.NullMarked;
