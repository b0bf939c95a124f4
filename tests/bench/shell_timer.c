/* Usage: shell_timer ID ROUNDS run|abort|write|read TEXT [BYTES [COUNT]]
 * Prints the microseconds that each round took, on a shell that is already open. A round of `write`
 * or `read` has COUNT files of BYTES each, and one of `abort` is timed from the abort. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <un/posix.h>
#include <un/un.h>

enum {
    FILES_MAX = 1000,
    RUN_UP_US = 100000
};

static un_posix posix;
static un_shell shell;
static size_t file_size;
static size_t received;

static long now_us(void)
{
    struct timespec now = { 0 };

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static ptrdiff_t fill(void *context, size_t offset, void *buffer, size_t size)
{
    (void)context;
    size = size < file_size - offset ? size : file_size - offset;
    memset(buffer, 'x', size);
    return (ptrdiff_t)size;
}

static bool count_bytes(void *context, const void *data, size_t size)
{
    (void)context, (void)data;
    received += size;
    return true;
}

static bool move_files(bool reading, const char *stem, size_t count)
{
    static un_shell_task tasks[FILES_MAX];
    static char names[FILES_MAX][64];

    received = 0;
    for (size_t i = 0; i < count; i++) {
        snprintf(names[i], sizeof names[i], "%s%zu", stem, i);
        tasks[i] = (un_shell_task){ names[i], .input.read = fill, .out.write = count_bytes };
        (reading ? un_shell_read : un_shell_write)(&shell, &tasks[i]);
    }
    return un_wait(&posix.client, UN_PENDING) == UN_OK && received == reading * count * file_size;
}

static bool run(bool aborting, const char *text, long *started_us)
{
    un_client *client = &posix.client;
    un_shell_task task = { text };
    un_err outcome = un_shell_run(&shell, &task);

    if (aborting) {
        while (outcome == UN_PENDING && now_us() - *started_us < RUN_UP_US) {
            outcome = un_step(client);
            un_sleep(client, 1);
        }
        *started_us = now_us();
        un_shell_abort(&shell, &task);
    }
    outcome = un_wait(client, outcome);
    return aborting ? outcome == UN_ERR_CANCELLED : outcome == UN_OK && task.exit_code == 0;
}

static int greet(un_shell_call *call)
{
    un_call_print(call, 1, "hello\n", 6);
    return 0;
}

int main(int argc, char **argv)
{
    static un_shell_handler handler = { "greet", greet };
    size_t count = argc > 6 ? strtoul(argv[6], NULL, 10) : 1;
    bool is_well = argc > 4 && count <= FILES_MAX && un_posix_init(&posix, NULL) == UN_OK &&
                   un_wait(&posix.client, un_shell_open(&posix.client, argv[1], &shell)) == UN_OK &&
                   un_shell_register(&shell, &handler) == UN_OK;

    file_size = argc > 5 ? strtoul(argv[5], NULL, 10) : 0;
    for (long rounds = is_well ? strtol(argv[2], NULL, 10) : 0; rounds && is_well; rounds--) {
        long started_us = now_us();

        is_well = file_size ? move_files(strcmp(argv[3], "read") == 0, argv[4], count)
                            : run(strcmp(argv[3], "abort") == 0, argv[4], &started_us);
        printf("%ld\n", now_us() - started_us);
    }
    if (!is_well) {
        fprintf(stderr, "%s %s\n", posix.problem, un_cause_text(posix.client.error.cause));
    }
    return !is_well;
}
