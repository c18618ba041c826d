/** Builds the archives. Its tests drive the packaged programs. */
@NullMarked
package mtool.packaging;

import org.jspecify.annotations.NullMarked;
