/** What the executor and the CLI agree on. */
@NullMarked
package mtool.common;

import org.jspecify.annotations.NullMarked;
