/** Native processes: spawning, reaping, tracing and signalling. */
@NullMarked
package mtool.executor.process;

import org.jspecify.annotations.NullMarked;
