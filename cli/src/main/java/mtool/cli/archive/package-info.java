/** Records of runs, kept in a file, a folder or a bucket. */
@NullMarked
package mtool.cli.archive;

import org.jspecify.annotations.NullMarked;
