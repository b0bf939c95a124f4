/* The shell as a call on the client: it joins the lanes and the calls to the terminal's link. */
#include <string.h>

#include "api/call.h"
#include "shell/calls.h"
#include "shell/lane.h"
#include "shell/link.h"
#include "shell/start.h"

/* Each side may send a window's worth that the other has not yet used. So neither ever has to stop
 * reading, and a stop never waits behind much data. */
enum {
    INPUT_WINDOW = 256 * 1024,
    OUTPUT_WINDOW = (UN_ROOMY ? 256 : 64) * 1024,
    CREDIT_MIN = OUTPUT_WINDOW / 8
};

static un_shell *shell_of(const un_client *client)
{
    return client->call.context;
}

static size_t give(void *context, void *buffer, size_t size)
{
    un_shell *shell = context;
    un_shell_lane *lane = &shell->lanes[UN_LANE_OF_SHELL];
    un_frame_writer writer = { buffer, (uint8_t *)buffer + size };
    uint32_t units = un_min(shell->owed / UN_FRAME_CREDIT_UNIT, UINT8_MAX);

    if (shell->phase != UN_SHELL_READY) {
        return un_start_give(shell, buffer, size);
    }
    if (shell->owed >= CREDIT_MIN) {
        un_frame_put(&writer, UN_FRAME_CREDIT, units, NULL, 0);
        shell->owed -= units * UN_FRAME_CREDIT_UNIT;
    }
    un_lane_put(shell, lane, &writer, true);
    if (un_calls_announce(shell, &writer)) {
        un_calls_put(shell, &writer);
        un_lane_put(shell, lane, &writer, false);
    }
    return (size_t)(writer.at - (uint8_t *)buffer);
}

static void take_cwd(un_shell *shell, const un_frame_piece *piece, const char *data)
{
    size_t end = piece->first ? 0 : shell->cwd_size + piece->size;
    bool fits = end < sizeof shell->cwd;

    if (fits) {
        memcpy(shell->cwd + end - piece->size, data, piece->size);
    }
    shell->cwd[fits ? end : 0] = '\0';
    shell->cwd_size = end;
    if (piece->last) {
        shell->phase = UN_SHELL_READY;
    }
}

static bool take_piece(un_shell *shell, const un_frame_piece *piece, const char *data)
{
    un_shell_lane *lane =
        &shell->lanes[piece->type & UN_FRAME_OF_CALL ? UN_LANE_OF_CALL : UN_LANE_OF_SHELL];

    if (piece->type == UN_FRAME_CWD) {
        take_cwd(shell, piece, data);
        return true;
    }
    if (shell->phase != UN_SHELL_READY) {
        return false;
    }
    switch (piece->type & ~UN_FRAME_OF_CALL) {
    case UN_FRAME_CREDIT:
        lane->credit += piece->argument * UN_FRAME_CREDIT_UNIT;
        return piece->last && lane->credit <= INPUT_WINDOW;
    case UN_FRAME_CALL:
        return un_calls_take(shell, piece, data);
    case UN_FRAME_CALLER_GONE:
        un_calls_abandon(shell);
        return piece->last;
    default:
        shell->owed += (uint32_t)piece->size;
        return un_lane_take(shell, lane, piece, data);
    }
}

static bool take(void *context, const void *bytes, size_t size)
{
    un_shell *shell = context;
    const char *data = bytes;
    bool is_sound = true;

    for (const char *end = data + size; is_sound && data < end;) {
        if (shell->phase < UN_SHELL_AWAITING_FRAME) {
            is_sound = un_start_take(shell, (uint8_t)*data++);
        } else {
            un_frame_piece piece = un_frame_read(&shell->reader, data, (size_t)(end - data));

            is_sound = piece.in_head || take_piece(shell, &piece, data);
            data += piece.used;
        }
    }
    return is_sound;
}

static void fail_tasks(un_shell *shell, un_cause cause)
{
    un_calls_fail(shell, cause);
    un_lane_fail_all(shell, &shell->lanes[UN_LANE_OF_SHELL], cause);
}

/* Close the link, and end the call and all its tasks. */
static un_err fail(un_shell *shell, un_cause cause)
{
    un_client *client = shell->client;
    bool may_have_run = un_lane_may_have_run(&shell->lanes[UN_LANE_OF_SHELL]);

    un_link_close(client);
    fail_tasks(shell, cause);
    un_set_cause(client, cause);
    if (may_have_run) {
        client->error.kind = UN_ERR_OUTCOME_UNKNOWN;
        client->error.may_have_run = true;
    }
    return un_end(client);
}

/* What it means when the terminal ends, says what it should not, or takes too long to start. */
static un_cause blame(const un_shell *shell, un_cause cause)
{
    if (shell->phase == UN_SHELL_READY) {
        return cause == UN_CAUSE_SINK ? UN_CAUSE_SHELL_LINK : cause;
    }
    if (cause != UN_CAUSE_SINK && cause != UN_CAUSE_DEADLINE &&
        shell->terminal.state == UN_TERMINAL_OPEN) {
        return cause;
    }
    return shell->phase == UN_SHELL_AWAITING_ECHO ? UN_CAUSE_SHELL_LINK : UN_CAUSE_SHELL_START;
}

static un_cause check_time(un_shell *shell)
{
    un_client *client = shell->client;

    if (shell->phase != UN_SHELL_READY) {
        uint32_t left = un_timer_left(client, &client->call.timer);

        client->wanted.timeout_ms = un_min(client->wanted.timeout_ms, left);
        return left ? UN_CAUSE_NONE : UN_CAUSE_DEADLINE;
    }
    return un_lane_check_time(shell, &shell->lanes[UN_LANE_OF_SHELL]) &&
                   un_lane_check_time(shell, &shell->lanes[UN_LANE_OF_CALL])
               ? UN_CAUSE_NONE
               : UN_CAUSE_STALLED;
}

static bool is_idle(const un_shell *shell)
{
    return shell->phase == UN_SHELL_READY && !shell->listening &&
           !shell->lanes[UN_LANE_OF_SHELL].first && un_calls_are_idle(shell);
}

static un_err step(un_client *client)
{
    un_shell *shell = shell_of(client);

    if (shell->phase == UN_SHELL_CONNECTING) {
        shell->phase = UN_SHELL_AWAITING_MARKER;
        un_timer_set(client, &client->call.timer, un_connect_ms(client));
    }

    un_cause cause = un_link_step(client);

    cause = cause ? cause : check_time(shell);
    if (cause && !is_idle(shell)) {
        return fail(shell, blame(shell, cause));
    }
    if (cause) {
        un_link_close(client); /* all tasks had ended: it is the next that fails */
    } else if (!is_idle(shell) || !un_link_is_drained(&shell->terminal)) {
        return UN_PENDING;
    }
    return un_end_with(client, shell->verdict);
}

static un_err cancel(un_client *client)
{
    un_shell *shell = shell_of(client);

    if (shell->phase != UN_SHELL_READY) {
        return un_abandon(client, UN_CAUSE_CANCELLED);
    }
    client->call.cancelling = true;
    client->wanted.timeout_ms = 0;
    shell->listening = false;
    shell->verdict = UN_CAUSE_CANCELLED;
    un_calls_abandon(shell);
    un_lane_abort_all(shell, &shell->lanes[UN_LANE_OF_SHELL]);
    return UN_PENDING;
}

un_err un_shell_open(un_client *client, const char *id, un_shell *shell)
{
    if (!client->step) {
        memset(shell, 0, sizeof *shell);
        shell->client = client;
        shell->terminal.output = (un_sink){ take, shell };
        shell->terminal.input = give;
        shell->terminal.context = shell;
        shell->lanes[UN_LANE_OF_SHELL].credit = INPUT_WINDOW;
        shell->lanes[UN_LANE_OF_CALL].credit = INPUT_WINDOW;
        shell->owed = OUTPUT_WINDOW;
    }

    un_err started = un_terminal_open(client, id, &shell->terminal);

    if (started == UN_PENDING) {
        client->call.context = shell;
        shell->terminal.step = step;
        client->call.cancel = cancel;
        shell->terminal.is_always_read = true;
    }
    return started;
}

/* Why the shell cannot begin or join a call now, if it cannot. */
static un_cause obstacle(const un_shell *shell)
{
    const un_client *client = shell->client;
    const un_call *call = &client->call;

    if (client->step && (call->record != &shell->terminal || shell->phase != UN_SHELL_READY)) {
        return UN_CAUSE_BUSY;
    }
    if (!un_link_is_up(client, &shell->terminal)) {
        return UN_CAUSE_CLOSED;
    }
    return client->step && call->cancelling ? UN_CAUSE_CANCELLED : UN_CAUSE_NONE;
}

static void resume(un_shell *shell)
{
    un_client *client = shell->client;

    if (!client->step) {
        memset(&client->error, 0, sizeof client->error);
        client->wanted.timeout_ms = 0;
        client->step = step;
        client->call.cancelling = false;
        shell->verdict = UN_CAUSE_NONE;
    }
}

static un_err submit(un_shell *shell, un_shell_task *task, unsigned request)
{
    un_err started = un_lane_submit(shell, task, request, obstacle(shell));

    if (started == UN_PENDING) {
        resume(shell);
        shell->listening = false;
    }
    return started;
}

un_err un_shell_run(un_shell *shell, un_shell_task *task)
{
    return submit(shell, task, UN_FRAME_RUN);
}

un_err un_shell_read(un_shell *shell, un_shell_task *task)
{
    return submit(shell, task, UN_FRAME_READ);
}

un_err un_shell_write(un_shell *shell, un_shell_task *task)
{
    return submit(shell, task, UN_FRAME_WRITE);
}

un_err un_shell_listen(un_shell *shell)
{
    un_cause cause = obstacle(shell);

    if (cause) {
        un_set_cause(shell->client, cause);
        return un_cause_kind(cause);
    }
    resume(shell);
    shell->listening = !shell->lanes[UN_LANE_OF_SHELL].first;
    return UN_PENDING;
}

void un_shell_close(un_shell *shell)
{
    un_client *client = shell->client;

    if (un_link_is_up(client, &shell->terminal)) {
        un_link_close(client);
    }
    if (client->call.record == &shell->terminal) {
        un_disconnect(client);
    }
    fail_tasks(shell, UN_CAUSE_CANCELLED);
}
