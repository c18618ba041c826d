package mtool.executor.core;

/** What a task's first process and the children it waited for used. A peak of 0 is not known. */
public record Usage(long cpuMicros, long maxRssBytes) {}
