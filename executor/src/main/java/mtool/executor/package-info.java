/** Starts the executor and wires its lifecycle to the world. */
@NullMarked
package mtool.executor;

import org.jspecify.annotations.NullMarked;
