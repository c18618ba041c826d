/** What can go wrong, and how lower layers tell of it. */
@NullMarked
package mtool.cli.failure;

import org.jspecify.annotations.NullMarked;
