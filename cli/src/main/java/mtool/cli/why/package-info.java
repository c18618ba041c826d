/** Why a task ended: gathering the evidence, judging it, and laying it out. */
@NullMarked
package mtool.cli.why;

import org.jspecify.annotations.NullMarked;
