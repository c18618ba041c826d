/** Keeps the index of when a task's output was written. */
@NullMarked
package mtool.executor.times;

import org.jspecify.annotations.NullMarked;
