/** One class for each command. They parse and present. */
@NullMarked
package mtool.cli.command;

import org.jspecify.annotations.NullMarked;
