/** The connection to the agent's v1 executor API. */
@NullMarked
package mtool.executor.agent;

import org.jspecify.annotations.NullMarked;
