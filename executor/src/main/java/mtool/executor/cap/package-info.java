/** Keeps a task's logs within a size, by rotating them. */
@NullMarked
package mtool.executor.cap;

import org.jspecify.annotations.NullMarked;
