/* Usage: measure time|memory OUTPUT COMMAND...
 * Runs the command with its stdout in OUTPUT, and prints its wall time and CPU time in microseconds
 * and its peak resident memory in KiB.
 *
 * The kernel's own peak starts from the size of the process that forked, so this one is static and
 * tiny. It also lags by some 128 KiB for each CPU and kind of page, so `memory` stops the command
 * as it exits and counts its pages too. That is exact for a program that never unmaps any. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long now_us(void)
{
    struct timespec now = { 0 };

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static long in_us(struct timeval span)
{
    return span.tv_sec * 1000000 + span.tv_usec;
}

static long resident_kib(pid_t process)
{
    char text[512];

    snprintf(text, sizeof text, "/proc/%d/smaps_rollup", (int)process);

    int fd = open(text, O_RDONLY);
    ssize_t size = read(fd, text, sizeof text - 1);

    close(fd);
    text[size < 0 ? 0 : size] = '\0';

    const char *line = strstr(text, "Rss:");

    return line ? strtol(line + strlen("Rss:"), NULL, 10) : 0;
}

int main(int argc, char **argv)
{
    int output = argc > 3 ? open(argv[2], O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600) : -1;
    long started_us = now_us();
    pid_t child = output < 0 ? -1 : fork();
    struct rusage usage = { 0 };
    long peak_kib = 0;
    int status = 0;

    if (child == 0 && (strcmp(argv[1], "time") == 0 || ptrace(PTRACE_TRACEME, 0, 0, 0) == 0)) {
        dup2(output, STDOUT_FILENO);
        execvp(argv[3], argv + 3);
    }
    if (child <= 0) {
        perror("measure");
        return 127;
    }
    while (wait4(child, &status, 0, &usage) == child && WIFSTOPPED(status)) {
        if (status >> 16 == PTRACE_EVENT_EXIT) {
            peak_kib = resident_kib(child);
        }
        ptrace(PTRACE_SETOPTIONS, child, 0, (long)PTRACE_O_TRACEEXIT);
        ptrace(PTRACE_CONT, child, 0, WSTOPSIG(status) == SIGTRAP ? 0L : WSTOPSIG(status));
    }
    printf("%ld %ld %ld\n", now_us() - started_us, in_us(usage.ru_utime) + in_us(usage.ru_stime),
           usage.ru_maxrss > peak_kib ? usage.ru_maxrss : peak_kib);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
