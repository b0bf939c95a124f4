/* For programs that try the commands API. Usage: PROGRAM ID CASE [WORK_SIZE]
 * test_shell_api.py finds each CASE(name) in the source, and gives it a session of its own. */
#ifndef SHELL_CASE_H
#define SHELL_CASE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <un/posix.h>
#include <un/un.h>

static un_posix posix;
static un_client *const client = &posix.client;
static un_shell shell;
static un_shell_task task; /* the last that `run` ran */
static un_buffer out;
static un_buffer err;

static struct {
    const char *name;
    void (*run)(void);
} cases[64];
static size_t case_count;

#define CASE(id)                                               \
    static void id(void);                                      \
    __attribute__((constructor)) static void enlist_##id(void) \
    {                                                          \
        cases[case_count].name = #id;                          \
        cases[case_count++].run = id;                          \
    }                                                          \
    static void id(void)

static inline void check(bool holds, int line, const char *what)
{
    if (!holds) {
        fprintf(stderr,
                "line %d: %s\ntask: %.200s\ncause: %s\ncode: %d\nout: %.200s\nerr: %.200s\n", line,
                what, task.text, un_cause_text(client->error.cause), task.exit_code, out.data,
                err.data);
        exit(1);
    }
}
#define CHECK(condition) check(condition, __LINE__, #condition)

static inline bool holds(const un_buffer *buffer, const char *text)
{
    return buffer->total == strlen(text) && strcmp(buffer->data, text) == 0;
}

/* Make `task` of this, with `out` and `err` emptied, as the sinks that it lacks. */
static inline un_shell_task *capturing(un_shell_task wanted)
{
    static char out_storage[1 << 20];
    static char err_storage[1 << 12];
    un_sink to_out = un_buffer_sink(&out, out_storage, sizeof out_storage);
    un_sink to_err = un_buffer_sink(&err, err_storage, sizeof err_storage);

    task = wanted;
    task.out = task.out.write ? task.out : to_out;
    task.err = task.err.write ? task.err : to_err;
    return &task;
}

#define START(call, ...) call(&shell, capturing((un_shell_task){ __VA_ARGS__ }))
#define RUN(...) un_wait(client, START(un_shell_run, __VA_ARGS__))
#define READ(...) un_wait(client, START(un_shell_read, __VA_ARGS__))
#define WRITE(...) un_wait(client, START(un_shell_write, __VA_ARGS__))

/* The command exits with `code`, having printed just `text`. */
#define EXITS(code, text, ...) \
    CHECK(RUN(__VA_ARGS__) == UN_OK && task.exit_code == (code) && holds(&out, text))
#define PRINTS(text, ...) \
    CHECK(RUN(__VA_ARGS__) == UN_OK && !task.exit_code && holds(&out, text) && !err.total)

/* Step the call that is under way until the condition holds. */
#define STEP_UNTIL(condition)                 \
    while (!(condition)) {                    \
        CHECK(un_step(client) == UN_PENDING); \
        un_sleep(client, 10);                 \
    }

static inline uint32_t now_ms(void)
{
    return un_posix_platform()->now_ms(NULL);
}

static inline int run_case(int argc, char **argv)
{
    size_t work_size = argc > 3 ? strtoul(argv[3], NULL, 10) : 16384;
    const un_posix_options options = { .work = malloc(work_size), .work_size = work_size };

    capturing((un_shell_task){ "(opening)" });
    CHECK(argc > 2 && un_posix_init(&posix, &options) == UN_OK);
    CHECK(un_wait(client, un_shell_open(client, argv[1], &shell)) == UN_OK);
    for (size_t i = 0; i < case_count; i++) {
        if (strcmp(cases[i].name, argv[2]) == 0) {
            cases[i].run();
            un_shell_close(&shell);
            return 0;
        }
    }
    return 2;
}

#endif
