/* A queue of tasks, and the frames that carry them. */
#ifndef UN_SHELL_LANE_H
#define UN_SHELL_LANE_H

#include "shell/frames.h"

enum {
    UN_LANE_OF_SHELL,
    UN_LANE_OF_CALL
};

/* Queue a task, unless there is a `refusal` or the task is malformed. `request` is the type of the
 * frame that starts it, which also names its lane. Gives UN_PENDING or the error. */
un_err un_lane_submit(un_shell *shell, un_shell_task *task, unsigned request, un_cause refusal);

/* Add the frames that stop tasks and, unless `stops_only`, those that start and feed them. */
void un_lane_put(un_shell *shell, un_shell_lane *lane, un_frame_writer *writer, bool stops_only);

/* Take a piece of a frame about the first task. False if there can be no such frame. */
bool un_lane_take(un_shell *shell, un_shell_lane *lane, const un_frame_piece *piece,
                  const char *data);

/* Stop a task whose time is up. False if the supervisor is too late in confirming a stop. */
bool un_lane_check_time(un_shell *shell, un_shell_lane *lane);

void un_lane_abort_all(un_shell *shell, un_shell_lane *lane);

/* End every task now, since no reply will come. */
void un_lane_fail_all(un_shell *shell, un_shell_lane *lane, un_cause cause);

/* True if a task that has effects has reached the sandbox, and not ended. */
bool un_lane_may_have_run(const un_shell_lane *lane);

/* True of a name made of letters, underscores and, after the first, digits and the `extra`. */
bool un_is_name(const char *name, char extra);

#endif
