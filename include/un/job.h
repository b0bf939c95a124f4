/* Running code. */
#ifndef UN_JOB_H
#define UN_JOB_H

#include <un/client.h>

UN_BEGIN_DECLS

#define UN_TTL_DEFAULT_S 60
#define UN_TTL_MAX_S 900
#define UN_VCPU_MAX 8

/* In each enum, zero leaves the choice to the server. */
typedef enum {
    UN_NETWORK_DEFAULT,
    UN_NETWORK_ZEROTRUST,
    UN_NETWORK_SEMITRUSTED
} un_network;
typedef enum {
    UN_OS_DEFAULT,
    UN_OS_LINUX,
    UN_OS_FREEBSD
} un_os;

/* Any bytes. The program finds the file under /tmp/input/. */
typedef struct {
    const char *name;
    un_source content;
} un_file;

typedef struct {
    const char *name;
    const char *value;
} un_variable;

/* Receives files one after another. Prepare it with un_artifacts_init. */
typedef struct {
    /* Private. */
    const struct un_field *fields;
    un_sink content;
    un_each done;
    int64_t stated_size;
    bool has_content;

    size_t size;
    char name[UN_NAME_SIZE]; /* chosen by untrusted code, and cut to fit: never use it as a path */
} un_artifacts;

/* All of a file's bytes go to `content`, and then `done`, which may be NULL, is called with
 * content.context. The name is known only then. If the call ends first, the bytes are no whole
 * file. Returns `artifacts`. Only a program that calls this links the code for them. */
un_artifacts *un_artifacts_init(un_artifacts *artifacts, un_sink content, un_each done);

/* The service gives all of it when the program ends, in any order. */
typedef struct {
    un_sink out;
    un_sink err;
    un_artifacts *artifacts; /* NULL discards them */
} un_output;

/* Only `language` and `code` are required. All text must be UTF-8. */
typedef struct {
    const char *language;
    un_source code;
    const un_file *files;
    size_t file_count;
    const un_variable *env;
    size_t env_count;
    un_network network;
    un_os os;
    uint32_t ttl_s; /* the time limit; 0 means UN_TTL_DEFAULT_S */
    uint32_t vcpu;
    bool return_artifacts; /* the compiled program, and files left in /tmp/artifacts/ */
    bool return_wasm;
    bool cancellable; /* submit and poll, as is always done when ttl_s is above 60 */
    un_output output;
} un_job;

typedef enum {
    UN_JOB_UNKNOWN,
    UN_JOB_PENDING,
    UN_JOB_RUNNING,
    UN_JOB_EXITED, /* with exit_code, zero or not */
    UN_JOB_KILLED, /* by the signal named; exit_code may be missing */
    UN_JOB_FAILED, /* the service gave no exit code, or 0 while reporting a failure */
    UN_JOB_TIMED_OUT,
    UN_JOB_CANCELLED
} un_job_state;

#define UN_NONE (-1) /* in a number that the server did not give */

typedef struct {
    un_job_state state;
    int32_t exit_code;        /* or UN_NONE; 0 only with UN_JOB_EXITED */
    int32_t time_ms;          /* or UN_NONE */
    int32_t stated_exit_code; /* private */
    bool stated_failure;      /* private */
    char signal[12];
    char error[UN_MESSAGE_SIZE]; /* the service's account of a failure, if any */
    char status[16];             /* the server's own word, if any */
    char job_id[UN_ID_SIZE];
} un_result;

/* Times are Unix seconds, or 0. */
typedef struct {
    un_result result;
    char language[32];
    int64_t created_at, started_at, completed_at;
} un_job_info;

/* True only if the program ran and exited with 0. A zeroed result is no success. */
bool un_succeeded(const un_result *result);

/* Run a job. UN_OK means that the program ran and gave result->exit_code, zero or not. The job is
 * never sent again once it may have run: that ends in an error with `may_have_run`, and with
 * result->job_id set if the server gave one. */
un_err un_execute(un_client *client, const un_job *job, un_result *result);

/* Submit a job and end with result->job_id. job->output is not used. */
un_err un_submit(un_client *client, const un_job *job, un_result *result);

/* Poll a job to its end, with the outcomes of un_execute. `output` may be NULL; `id` may point into
 * `result`. */
un_err un_job_wait(un_client *client, const char *id, const un_output *output, un_result *result);

/* Ask once. UN_OK whatever the job's state; `output`, which may be NULL, gets what there is. */
un_err un_job_get(un_client *client, const char *id, const un_output *output, un_job_info *info);

/* List the jobs that have not ended. */
un_err un_job_list(un_client *client, un_job_info *item, un_each each, void *context);

/* Ask the server to stop a job. */
un_err un_job_cancel(un_client *client, const char *id);

UN_END_DECLS

#endif
