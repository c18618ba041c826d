package mtool.common;

import java.util.List;

/** Linux's signal numbers, with their names and the words of glibc's {@code strsignal}. */
public final class Signals {
  public static final int KILL = 9;
  public static final int TERM = 15;
  public static final int HIGHEST = 64;

  private static final int FIRST_REAL_TIME = 34;
  private static final List<String> TABLE =
      List.of(
          "HUP Hangup",
          "INT Interrupt",
          "QUIT Quit",
          "ILL Illegal instruction",
          "TRAP Trace/breakpoint trap",
          "ABRT Aborted",
          "BUS Bus error",
          "FPE Floating point exception",
          "KILL Killed",
          "USR1 User defined signal 1",
          "SEGV Segmentation fault",
          "USR2 User defined signal 2",
          "PIPE Broken pipe",
          "ALRM Alarm clock",
          "TERM Terminated",
          "STKFLT Stack fault",
          "CHLD Child exited",
          "CONT Continued",
          "STOP Stopped (signal)",
          "TSTP Stopped",
          "TTIN Stopped (tty input)",
          "TTOU Stopped (tty output)",
          "URG Urgent I/O condition",
          "XCPU CPU time limit exceeded",
          "XFSZ File size limit exceeded",
          "VTALRM Virtual timer expired",
          "PROF Profiling timer expired",
          "WINCH Window changed",
          "IO I/O possible",
          "PWR Power failure",
          "SYS Bad system call");

  private Signals() {}

  /** Such as SIGSEGV. */
  public static String name(int signal) {
    if (signal <= TABLE.size()) {
      String row = TABLE.get(signal - 1);
      return "SIG" + row.substring(0, row.indexOf(' '));
    }
    return signal < FIRST_REAL_TIME ? "SIG" + signal : "SIGRTMIN+" + (signal - FIRST_REAL_TIME);
  }

  /** Such as "Segmentation fault". */
  public static String words(int signal) {
    if (signal <= TABLE.size()) {
      String row = TABLE.get(signal - 1);
      return row.substring(row.indexOf(' ') + 1);
    }
    return signal < FIRST_REAL_TIME
        ? "Unknown signal " + signal
        : "Real-time signal " + (signal - FIRST_REAL_TIME);
  }
}
