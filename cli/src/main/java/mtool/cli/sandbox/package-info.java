/** From a task to its folder on an agent, and the files in it. */
@NullMarked
package mtool.cli.sandbox;

import org.jspecify.annotations.NullMarked;
