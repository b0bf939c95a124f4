#include "shell/lane.h"

#include <string.h>

#include "api/call.h"

enum {
    QUEUED,
    FEEDING,
    STOP_DUE,
    SENT
};

enum {
    IN_FLIGHT_MAX = 128,
    STOPPING_MS = 10000,
    STOPPED_CODE = 130
};

static un_shell_lane *lane_of(un_shell *shell, const un_shell_task *task)
{
    return &shell->lanes[task->request & UN_FRAME_OF_CALL ? UN_LANE_OF_CALL : UN_LANE_OF_SHELL];
}

static bool is_read(const un_shell_task *task)
{
    return (task->request & ~UN_FRAME_OF_CALL) == UN_FRAME_READ;
}

/* The lane has changed: time its first task anew if that is `task`, and ask for another step. */
static void stir(un_shell *shell, un_shell_lane *lane, const un_shell_task *task)
{
    if (task && task == lane->first) {
        un_timer_set(shell->client, &lane->patience, task->cause ? STOPPING_MS : task->timeout_ms);
    }
    shell->client->wanted.timeout_ms = 0;
}

bool un_is_name(const char *name, char extra)
{
    for (const char *at = name; at && *at; at++) {
        bool is_letter = (un_lower(*at) >= 'a' && un_lower(*at) <= 'z') || *at == '_';

        if (!is_letter && (at == name || !(un_is_digit(*at) || *at == extra))) {
            return false;
        }
    }
    return name && *name;
}

static bool is_well_formed(const un_shell_task *task, unsigned request)
{
    for (size_t i = 0; i < task->env_count; i++) {
        if (!un_is_name(task->env[i].name, '_') || !task->env[i].value) {
            return false;
        }
    }
    if (!task->text) {
        return request == (UN_FRAME_READ | UN_FRAME_OF_CALL);
    }
    return *task->text || request == UN_FRAME_RUN;
}

un_err un_lane_submit(un_shell *shell, un_shell_task *task, unsigned request, un_cause refusal)
{
    if (task->outcome == UN_PENDING) {
        un_set_cause(shell->client, UN_CAUSE_BUSY);
        return UN_ERR_ARGUMENT;
    }
    memset(&task->outcome, 0, sizeof *task - offsetof(un_shell_task, outcome));
    task->exit_code = -1;
    task->request = (uint8_t)request;
    task->cause = refusal || is_well_formed(task, request) ? refusal : UN_CAUSE_FIELD;
    if (task->cause) {
        un_set_cause(shell->client, task->cause);
        return task->outcome = un_cause_kind(task->cause);
    }

    un_shell_lane *lane = lane_of(shell, task);

    *(lane->first ? &lane->last->next : &lane->first) = task;
    lane->last = task;
    stir(shell, lane, task);
    return task->outcome = UN_PENDING;
}

static void conclude(un_shell *shell, un_shell_task *task, un_err outcome)
{
    if (!shell->verdict && !(task->request & UN_FRAME_OF_CALL)) {
        shell->verdict = task->cause;
    }
    task->outcome = outcome;
    if (task->done) {
        task->done(task);
    }
}

/* End a task with the cause that it has. */
static void finish(un_shell *shell, un_shell_task *task)
{
    un_shell_lane *lane = lane_of(shell, task);
    un_shell_task *before = NULL;

    for (un_shell_task *at = lane->first; at != task; at = at->next) {
        if (!at) {
            return; /* un_lane_fail_all has it */
        }
        before = at;
    }
    *(before ? &before->next : &lane->first) = task->next;
    if (lane->last == task) {
        lane->last = before;
    }
    stir(shell, lane, task->next == lane->first ? task->next : NULL);
    conclude(shell, task, un_cause_kind(task->cause));
}

static void stop(un_shell *shell, un_shell_task *task, un_cause cause)
{
    if (task->outcome != UN_PENDING || task->cause) {
        return;
    }
    task->cause = cause;
    if (task->stage == QUEUED) {
        task->exit_code = STOPPED_CODE;
        finish(shell, task);
    } else {
        task->stage = STOP_DUE;
        stir(shell, lane_of(shell, task), task);
    }
}

void un_shell_abort(un_shell *shell, un_shell_task *task)
{
    stop(shell, task, UN_CAUSE_CANCELLED);
}

void un_lane_abort_all(un_shell *shell, un_shell_lane *lane)
{
    for (un_shell_task *task = lane->first; task;) {
        bool stays = task->stage != QUEUED;

        un_shell_abort(shell, task);
        task = stays ? task->next : lane->first; /* `done` may have changed the rest */
    }
}

static bool may_have_run(const un_shell_task *task)
{
    return task->stage != QUEUED && !is_read(task);
}

bool un_lane_may_have_run(const un_shell_lane *lane)
{
    return lane->first && may_have_run(lane->first);
}

void un_lane_fail_all(un_shell *shell, un_shell_lane *lane, un_cause cause)
{
    un_shell_task *next = lane->first;

    lane->first = NULL;
    for (un_shell_task *task = next; task; task = next) {
        bool link_is_up = cause == UN_CAUSE_SHELL_ENDED;
        bool unknown = !link_is_up && may_have_run(task);

        next = task->next;
        task->cause = link_is_up && task->cause ? task->cause : cause;
        conclude(shell, task, unknown ? UN_ERR_OUTCOME_UNKNOWN : un_cause_kind(cause));
    }
}

bool un_lane_check_time(un_shell *shell, un_shell_lane *lane)
{
    un_readiness *wanted = &shell->client->wanted;
    uint32_t left = lane->first ? un_timer_left(shell->client, &lane->patience) : UINT32_MAX;

    if (left == 0 && lane->first->cause) {
        return wanted->timeout_ms == 0; /* the answer may be among what is being read */
    }
    if (left == 0) {
        stop(shell, lane->first, UN_CAUSE_DEADLINE);
    }
    wanted->timeout_ms = un_min(wanted->timeout_ms, left);
    return true;
}

bool un_lane_take(un_shell *shell, un_shell_lane *lane, const un_frame_piece *piece,
                  const char *data)
{
    un_shell_task *task = lane->first;
    unsigned type = piece->type & ~(unsigned)UN_FRAME_OF_CALL;

    if (!task || task->stage == QUEUED) {
        return false;
    }
    if (type == UN_FRAME_OUTPUT) {
        const un_sink *sink = piece->argument == 2 ? &task->err : &task->out;

        if (piece->size && sink->write && task->cause != UN_CAUSE_SINK &&
            !sink->write(sink->context, data, piece->size)) {
            stop(shell, task, UN_CAUSE_SINK);
            task->cause = UN_CAUSE_SINK;
        }
        if (task->cause) {
            stir(shell, lane, task); /* the answer is behind this output, however slow */
        }
        return true;
    }
    if (!piece->last || !type || !strchr("EFLN", (int)type)) {
        return false;
    }
    task->exit_code = type == UN_FRAME_NOT_RUN ? -1 : piece->argument;
    if (type == UN_FRAME_LOST || type == UN_FRAME_NOT_RUN) {
        shell->verdict = UN_CAUSE_SHELL_ENDED;
        un_lane_fail_all(shell, lane, UN_CAUSE_SHELL_ENDED);
        return true;
    }
    if (type == UN_FRAME_FAILED) {
        task->cause = task->cause ? task->cause : UN_CAUSE_FILE;
    } else if (un_cause_kind(task->cause) != UN_ERR_LOCAL) {
        task->cause = UN_CAUSE_NONE; /* it had ended before it could be stopped */
    }
    finish(shell, task);
    return true;
}

/* The strings of a task's text: cwd, each name and value, and the text itself. */
static const char *part_of(const un_shell_task *task)
{
    size_t variable = (task->part - 1) / 2;
    const char *part = task->text;

    if (task->part == 0) {
        part = task->cwd;
    } else if (variable < task->env_count) {
        part = task->part % 2 ? task->env[variable].name : task->env[variable].value;
    }
    return part ? part : "";
}

/* Each of these gives true once its stage is over, and false if it has to wait. */

static bool put_request(un_shell_lane *lane, un_shell_task *task, un_frame_writer *writer)
{
    const uint8_t limit[] = { (uint8_t)(task->limit >> 24), (uint8_t)(task->limit >> 16),
                              (uint8_t)(task->limit >> 8), (uint8_t)task->limit };

    while (task->part < 2 * task->env_count + 2) {
        const char *rest = part_of(task) + task->offset;
        size_t room = un_frame_room(writer, SIZE_MAX);
        size_t size = 0;

        while (size < room && rest[size++]) {
        }
        if (size == 0) {
            return false;
        }
        un_frame_put(writer, UN_FRAME_TEXT | (task->request & UN_FRAME_OF_CALL),
                     task->part || task->offset, rest, size);
        task->offset = rest[size - 1] ? task->offset + size : 0;
        task->part += task->offset == 0;
    }
    if (!un_frame_put(writer, task->request, lane->next_number, limit, sizeof limit)) {
        return false;
    }
    task->number = lane->next_number++;
    task->stage = is_read(task) ? SENT : FEEDING;
    return true;
}

static bool put_input(un_shell *shell, un_shell_task *task, un_frame_writer *writer)
{
    un_shell_lane *lane = lane_of(shell, task);
    const un_source *input = &task->input;
    size_t room = un_frame_room(writer, SIZE_MAX);
    const char *data = NULL;
    ptrdiff_t size = 0;

    if (room == 0 || lane->credit <= 0) {
        return false;
    }
    if (input->read) {
        size = input->read(input->context, task->offset, writer->at + UN_FRAME_HEAD_SIZE, room);
    } else if (task->offset < input->size) {
        data = (const char *)input->data + task->offset;
        size = (ptrdiff_t)un_frame_room(writer, input->size - task->offset);
    }
    if (size == UN_SHELL_LATER) {
        return false;
    }
    if (size < 0 || (size_t)size > room) {
        stop(shell, task, UN_CAUSE_SOURCE);
    }
    if (task->stage == FEEDING) {
        un_frame_put(writer, UN_FRAME_INPUT | (task->request & UN_FRAME_OF_CALL), task->number,
                     data, (size_t)size);
        task->offset += (size_t)size;
        lane->credit -= (int32_t)size;
        task->stage = size ? FEEDING : SENT;
    }
    return true;
}

static bool put_stop(un_shell_task *task, un_frame_writer *writer)
{
    bool fits = un_frame_put(writer, UN_FRAME_STOP | (task->request & UN_FRAME_OF_CALL),
                             task->number, NULL, 0);

    task->stage = fits ? SENT : STOP_DUE;
    return fits;
}

/* A command runs alone. Reads may follow reads, and writes writes, without waiting. */
static bool may_start(const un_shell_lane *lane, const un_shell_task *task, unsigned ahead)
{
    return ahead == 0 || (ahead < IN_FLIGHT_MAX && task->request == lane->first->request &&
                          task->request != UN_FRAME_RUN);
}

void un_lane_put(un_shell *shell, un_shell_lane *lane, un_frame_writer *writer, bool stops_only)
{
    un_shell_task *task = lane->first;
    unsigned ahead = 0;

    for (bool goes_on = true; task && goes_on;) {
        if (task->stage == SENT) {
            task = task->next;
            ahead++;
        } else if (task->stage == STOP_DUE) {
            goes_on = put_stop(task, writer);
        } else if (stops_only) {
            goes_on = false;
        } else if (task->stage == FEEDING) {
            goes_on = put_input(shell, task, writer);
        } else {
            goes_on = may_start(lane, task, ahead) && put_request(lane, task, writer);
        }
    }
}
