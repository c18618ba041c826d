/** Groups many failures by what went wrong, and finds what is unwell now. */
@NullMarked
package mtool.cli.triage;

import org.jspecify.annotations.NullMarked;
