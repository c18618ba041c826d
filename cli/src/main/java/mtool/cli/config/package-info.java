/** From flags, variables and the Mesos CLI's file to the settings of a connection. */
@NullMarked
package mtool.cli.config;

import org.jspecify.annotations.NullMarked;
