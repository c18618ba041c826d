/** Reading, following and printing logs. */
@NullMarked
package mtool.cli.logs;

import org.jspecify.annotations.NullMarked;
