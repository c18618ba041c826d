/** Finds, lists and reads the files of one run, wherever they are kept. */
@NullMarked
package mtool.cli.files;

import org.jspecify.annotations.NullMarked;
