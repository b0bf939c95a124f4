#include "shell/calls.h"

#include <string.h>

#include "api/call.h"
#include "shell/lane.h"

enum {
    IDLE,
    ARRIVING,
    RUNNING,
    RETURNING
};

enum {
    NAME_MAX_LENGTH = 32,
    ROOM_TO_RUN = 128 + 8 * UN_FRAME_HEAD_SIZE,
    RERUN_MS = 10,
    CANNOT_RUN = 126,
    NOT_FOUND = 127,
    ABANDONED = 130
};

/* The stub cuts arguments off at 16 KiB, which must show as too many. */
typedef char un_arguments_fit[UN_SHELL_ARGUMENTS_SIZE < 16384 ? 1 : -1];

static const un_shell_handler *find(const un_shell *shell, const char *name)
{
    const un_shell_handler *handler = shell->handlers;

    while (handler && strcmp(handler->name, name) != 0) {
        handler = handler->next;
    }
    return handler;
}

un_err un_shell_register(un_shell *shell, un_shell_handler *handler)
{
    if (!un_is_name(handler->name, '-') || strlen(handler->name) > NAME_MAX_LENGTH ||
        !handler->run || find(shell, handler->name)) {
        return UN_ERR_ARGUMENT;
    }
    handler->announced = false;
    handler->next = shell->handlers;
    shell->handlers = handler;
    shell->client->wanted.timeout_ms = 0;
    return UN_OK;
}

bool un_calls_announce(un_shell *shell, un_frame_writer *writer)
{
    for (un_shell_handler *handler = shell->handlers; handler; handler = handler->next) {
        if (!handler->announced && !un_frame_put(writer, UN_FRAME_DEFINE, handler->reads_input,
                                                 handler->name, strlen(handler->name))) {
            return false;
        }
        handler->announced = true;
    }
    return true;
}

static int refuse_arguments(un_shell_call *call)
{
    static const char words[] = "argument list too long\n";

    un_call_print(call, 2, words, sizeof words - 1);
    return CANNOT_RUN;
}

static int refuse_name(un_shell_call *call)
{
    (void)call;
    return NOT_FOUND;
}

static void begin(un_shell *shell)
{
    un_shell_call *call = &shell->call;
    size_t size = call->size <= sizeof call->arguments ? call->size : 0;
    size_t start = 0;

    for (size_t at = 0; at < size && call->argc < UN_SHELL_ARGUMENTS_MAX; at++) {
        if (!call->arguments[at]) {
            call->argv[call->argc++] = call->arguments + start;
            start = at + 1;
        }
    }

    const un_shell_handler *handler = call->argc ? find(shell, call->argv[0]) : NULL;

    call->stage = RUNNING;
    call->context = handler ? handler->context : NULL;
    call->run = handler ? handler->run : refuse_name;
    if (start != call->size) {
        call->run = refuse_arguments;
    }
}

bool un_calls_take(un_shell *shell, const un_frame_piece *piece, const char *data)
{
    un_shell_call *call = &shell->call;

    if (piece->first) {
        if (call->stage != IDLE) {
            return false;
        }
        memset(call, 0, offsetof(un_shell_call, arguments));
        call->shell = shell;
        call->stage = ARRIVING;
    }
    if (call->size + piece->size <= sizeof call->arguments) {
        memcpy(call->arguments + call->size, data, piece->size);
    }
    call->size += piece->size;
    if (piece->last) {
        begin(shell);
    }
    return true;
}

static void run(un_shell_call *call, un_frame_writer *writer)
{
    call->writer = writer;

    int code = call->run(call);

    call->writer = NULL;
    if (call->abandoned || code != UN_SHELL_LATER) {
        call->exit_code = (uint8_t)(call->abandoned ? ABANDONED : code);
        call->stage = RETURNING;
    }
}

void un_calls_put(un_shell *shell, un_frame_writer *writer)
{
    un_shell_call *call = &shell->call;
    un_shell_lane *lane = &shell->lanes[UN_LANE_OF_CALL];
    un_readiness *wanted = &shell->client->wanted;

    if (call->stage == RUNNING && !lane->first && lane->credit > 0 &&
        un_frame_room(writer, ROOM_TO_RUN) == ROOM_TO_RUN) {
        run(call, writer);
        wanted->timeout_ms = un_min(wanted->timeout_ms, RERUN_MS);
    }
    un_lane_put(shell, lane, writer, false);
    if (call->stage == RETURNING && !lane->first &&
        un_frame_put(writer, UN_FRAME_RETURN | UN_FRAME_OF_CALL, call->exit_code, NULL, 0)) {
        call->stage = IDLE;
    }
}

void un_calls_abandon(un_shell *shell)
{
    shell->call.abandoned = true;
    un_lane_abort_all(shell, &shell->lanes[UN_LANE_OF_CALL]);
}

void un_calls_fail(un_shell *shell, un_cause cause)
{
    shell->call.abandoned = true;
    un_lane_fail_all(shell, &shell->lanes[UN_LANE_OF_CALL], cause);
    if (shell->call.stage == RUNNING) {
        run(&shell->call, NULL);
    }
    shell->call.stage = IDLE;
}

bool un_calls_are_idle(const un_shell *shell)
{
    return shell->call.stage == IDLE;
}

size_t un_call_print(un_shell_call *call, int stream, const void *data, size_t size)
{
    size = call->writer ? un_frame_room(call->writer, size) : 0;
    if (size) {
        un_frame_put(call->writer, UN_FRAME_OUTPUT | UN_FRAME_OF_CALL, stream == 2 ? 2 : 1, data,
                     size);
        call->shell->lanes[UN_LANE_OF_CALL].credit -= (int32_t)size;
    }
    return size;
}

static un_err submit(un_shell_call *call, un_shell_task *task, unsigned request)
{
    bool is_over = call->abandoned || call->stage == IDLE;

    return un_lane_submit(call->shell, task, request | UN_FRAME_OF_CALL,
                          is_over ? UN_CAUSE_CANCELLED : UN_CAUSE_NONE);
}

un_err un_call_read(un_shell_call *call, un_shell_task *task)
{
    return submit(call, task, UN_FRAME_READ);
}

un_err un_call_write(un_shell_call *call, un_shell_task *task)
{
    return submit(call, task, UN_FRAME_WRITE);
}
