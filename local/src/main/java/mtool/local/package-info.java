/** A master and one agent in one process on loopback, for trying things and for tests. */
@NullMarked
package mtool.local;

import org.jspecify.annotations.NullMarked;
