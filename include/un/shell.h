/* One bash in a sandbox that keeps its state between commands, with live output and input.
 *
 *     un_shell_task task = { .text = "make test", .out = sink };
 *     un_wait(&client, un_shell_open(&client, session.id, &shell));
 *     un_wait(&client, un_shell_run(&shell, &task));
 *
 * Submitting a task begins a call on the client, or joins the one that the shell has under way.
 * That call ends when no task is left, with the outcome of the first that failed, or with
 * UN_ERR_SHELL if bash ended. Any other call on the client closes the shell. */
#ifndef UN_SHELL_H
#define UN_SHELL_H

#include <un/job.h>
#include <un/terminal.h>

UN_BEGIN_DECLS

/* With the NULs. A call of a registered command that has more exits with 126. */
#ifndef UN_SHELL_ARGUMENTS_SIZE
#define UN_SHELL_ARGUMENTS_SIZE (UN_ROOMY ? 4096 : 128)
#endif
#ifndef UN_SHELL_ARGUMENTS_MAX
#define UN_SHELL_ARGUMENTS_MAX (UN_ROOMY ? 256 : 8)
#endif
#ifndef UN_SHELL_CWD_SIZE
#define UN_SHELL_CWD_SIZE (UN_ROOMY ? 4096 : 128)
#endif

/* From the `read` of a task's input: nothing yet. It is asked again at each step, and it is for
 * you to step when there is more. From a handler: not finished. */
#define UN_SHELL_LATER (-2)

typedef struct un_shell un_shell;
typedef struct un_shell_task un_shell_task;
typedef struct un_shell_call un_shell_call;

/* A command, or the reading or writing of a file. Zero what you do not set. It is borrowed, with
 * all that it points to, while its outcome is UN_PENDING, and can then be submitted again. */
struct un_shell_task {
    const char *text;       /* the command, or the file's path */
    const char *cwd;        /* for this task only. If it is missing, a command does not run */
    const un_variable *env; /* for this command only */
    size_t env_count;
    un_source input;     /* stdin, then its end; or the bytes to write. It is read only once */
    un_sink out;         /* stdout, or the bytes read */
    un_sink err;         /* stderr */
    uint32_t limit;      /* the most bytes to read; 0 means all */
    uint32_t timeout_ms; /* counted from its turn; 0 means none */
    void (*done)(un_shell_task *task); /* may be NULL; may submit tasks */
    void *context;                     /* yours */

    /* UN_OK: the command ran to its exit code, or the file is whole.
     * UN_ERR_CANCELLED, UN_ERR_TIMEOUT: it was stopped, and the shell's state is intact.
     * UN_ERR_SHELL: bash ended, as by `exit`; if it was in being stopped, the cause says why. The
     * tasks that waited fail too, and those submitted later get a new bash.
     * UN_ERR_OUTCOME_UNKNOWN: the link was lost while it ran. */
    un_err outcome;
    un_cause cause;
    int exit_code; /* 130 if it was stopped; a file's Linux errno; -1 if there is none */

    /* Private. */
    un_shell_task *next;
    size_t part, offset;
    uint8_t request, stage, number;
};

/* A command that scripts in the sandbox call, and that runs here. */
typedef struct un_shell_handler {
    const char *name; /* up to 32 letters, digits and underscores, or hyphens after the first */
    /* Gives the exit code, 0 to 255, or UN_SHELL_LATER to be called again: once its tasks have
     * ended and there is room to write, or else within 10 ms. */
    int (*run)(un_shell_call *call);
    void *context;
    bool reads_input; /* the call begins once its stdin has ended; otherwise that is left unread */

    /* Private. */
    bool announced;
    struct un_shell_handler *next;
} un_shell_handler;

/* One use of a registered command. There is one at a time. */
struct un_shell_call {
    void *context; /* the handler's */
    size_t argc;
    const char *argv[UN_SHELL_ARGUMENTS_MAX + 1]; /* as main's */
    size_t progress;                              /* yours, to resume from; 0 at first */
    bool abandoned; /* the caller is gone, and the handler is called for the last time */

    /* Private. */
    un_shell *shell;
    int (*run)(un_shell_call *call);
    struct un_frame_writer *writer; /* while it runs */
    size_t size;
    uint8_t stage, exit_code;
    char arguments[UN_SHELL_ARGUMENTS_SIZE];
};

/* Private. */
typedef struct {
    uint8_t head[4];
    uint8_t head_seen;
    uint16_t remaining;
} un_frame_reader;

/* Private: tasks that take turns. */
typedef struct {
    un_shell_task *first, *last;
    un_timer patience; /* with the first */
    int32_t credit;    /* bytes of input that may be sent */
    uint8_t next_number;
} un_shell_lane;

struct un_shell {
    /* Private. The small members come first, where shorter instructions reach them. */
    uint8_t phase;
    bool listening;
    un_cause verdict; /* of the first task that failed, in this call on the client */
    un_frame_reader reader;
    un_client *client;
    un_shell_lane lanes[2]; /* the shell's own, and the call's */
    un_shell_handler *handlers;
    size_t sent, seen; /* while starting */
    size_t cwd_size;
    uint32_t owed; /* bytes of output taken, and not yet credited */
    un_terminal terminal;
    un_shell_call call;

    char cwd[UN_SHELL_CWD_SIZE]; /* after the last command; empty if it does not fit */
};

/* Start a shell, whatever `shell` holds, in a new session that has no multiplexer or in a running
 * service. The sandbox needs bash and Python 3.9. The work buffer needs UN_TERMINAL_WORK_MIN. */
un_err un_shell_open(un_client *client, const char *id, un_shell *shell);

/* Submit a task. A path is relative to the shell's directory. Writing makes the directories above
 * the file, and replaces it only once all is there. Reads that follow one another are in flight
 * together, as are writes. A task that is refused gets the error as its outcome, and no `done`. */
un_err un_shell_run(un_shell *shell, un_shell_task *task);
un_err un_shell_read(un_shell *shell, un_shell_task *task);
un_err un_shell_write(un_shell *shell, un_shell_task *task);

/* Stop a task, and the processes that it started; stepping then ends it. One that waits its turn
 * ends at once. un_cancel does this to all. It may be used in a callback. */
void un_shell_abort(un_shell *shell, un_shell_task *task);

/* A call for a shell that has no task: it answers pings, and the calls of background jobs. It ends
 * with the tasks that are submitted meanwhile, by un_cancel, or when the link is lost. */
un_err un_shell_listen(un_shell *shell);

/* Close the link, which ends all that the shell started, and fail the tasks that are left. A
 * session must still be deleted. Not for use in a callback. */
void un_shell_close(un_shell *shell);

/* Add a command to an open shell, for the tasks that start from now on. `handler` is borrowed for
 * the life of the shell. Gives UN_OK, or UN_ERR_ARGUMENT for a bad name or one that is taken. */
un_err un_shell_register(un_shell *shell, un_shell_handler *handler);

/* For a handler, while it runs: write to its stdout (1) or its stderr (2). Gives the count taken.
 * Each run has room for 128 bytes at least, in up to 8 writes. */
size_t un_call_print(un_shell_call *call, int stream, const void *data, size_t size);

/* The same: submit a task whose path is relative to the caller's directory. To read on in the
 * call's stdin, leave the path NULL. */
un_err un_call_read(un_shell_call *call, un_shell_task *task);
un_err un_call_write(un_shell_call *call, un_shell_task *task);

/* A sink that feeds both of `pair`, which is borrowed: to stream and to capture at once. */
un_sink un_tee_sink(un_sink pair[2]);

UN_END_DECLS

#endif
