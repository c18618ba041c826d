/** From a TaskInfo to a folder, a command and an environment. */
@NullMarked
package mtool.executor.launch;

import org.jspecify.annotations.NullMarked;
