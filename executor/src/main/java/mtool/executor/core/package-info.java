/** The lifecycle: it takes inputs and the time, does no I/O, and returns effects. */
@NullMarked
package mtool.executor.core;

import org.jspecify.annotations.NullMarked;
