/** From what the user typed to tasks. */
@NullMarked
package mtool.cli.find;

import org.jspecify.annotations.NullMarked;
