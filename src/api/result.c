#include "api/result.h"

#include <string.h>

#include "api/call.h"

/* A job may wait this long for a slot before its time limit begins to count. */
enum {
    QUEUE_ALLOWANCE_S = 300
};

const un_field un_result_fields[] = { UN_RESULT_FIELDS, { 0 } };

/* A poll knows the id already, and a reply cut short must not spoil it. */
UN_TAKER(un_take_job_id)
{
    return client->call.polling.interval_ms ? UN_CAUSE_NONE
                                            : un_take_id(client, field, value, event);
}

un_err un_set_artifacts(un_client *client, un_artifacts *artifacts)
{
    if (!artifacts) {
        return UN_PENDING;
    }
    client->call.item = artifacts;
    client->call.more_fields = artifacts->fields;
    return artifacts->fields ? UN_PENDING : un_end_with(client, UN_CAUSE_ARTIFACTS);
}

bool un_succeeded(const un_result *result)
{
    return result->state == UN_JOB_EXITED && result->exit_code == 0;
}

void un_result_clear(un_result *result)
{
    memset(result, 0, offsetof(un_result, job_id));
    result->exit_code = result->stated_exit_code = result->time_ms = UN_NONE;
}

/* A word that we do not know is taken to mean that the job goes on, and none that it has ended. */
static un_job_state stated_state(const char *status)
{
    static const uint8_t states[] = { UN_JOB_CANCELLED, UN_JOB_TIMED_OUT, UN_JOB_PENDING,
                                      UN_JOB_FAILED,    UN_JOB_EXITED,    UN_JOB_RUNNING };

    if (!*status) {
        return UN_JOB_EXITED;
    }
    return (un_job_state)states[un_skip_word(&status, "cancel\0time\0pending\0fail\0complete\0")];
}

static un_job_state state_of(const un_result *result)
{
    un_job_state stated = stated_state(result->status);

    if (stated != UN_JOB_EXITED && stated != UN_JOB_FAILED) {
        return stated;
    }
    if (un_mentions(result->error, "timeout") || un_mentions(result->error, "timed out")) {
        return UN_JOB_TIMED_OUT;
    }
    if (result->signal[0] && result->signal[0] != '0') {
        return UN_JOB_KILLED;
    }
    if (result->stated_exit_code != 0) {
        return result->stated_exit_code > 0 ? UN_JOB_EXITED : UN_JOB_FAILED;
    }
    return result->error[0] || result->stated_failure ? UN_JOB_FAILED : stated;
}

void un_result_judge(un_result *result)
{
    result->state = state_of(result);
    if (result->stated_exit_code > 0 || result->state == UN_JOB_EXITED) {
        result->exit_code = result->stated_exit_code;
    }
}

un_err un_begin_job(un_client *client, const un_endpoint *endpoint, const char *id,
                    const void *arguments, const un_output *output, un_result *result)
{
    un_call *call = &client->call;
    un_err started = un_begin(client, endpoint, id, arguments, result);

    /* A call that is refused must not spoil the result of the one that goes on. */
    if (started == UN_PENDING || call->record != result) {
        un_result_clear(result);
        result->job_id[0] = '\0';
    }
    if (started != UN_PENDING || !output) {
        return started;
    }
    call->sinks[UN_STREAM_OUT] = output->out;
    call->sinks[UN_STREAM_ERR] = output->err;
    return un_set_artifacts(client, output->artifacts);
}

void un_set_time_limit(un_client *client, uint32_t limit_s)
{
    un_call *call = &client->call;

    if (limit_s && !call->deadline.span_ms) {
        un_timer_set(client, &call->polling.patience, (limit_s + QUEUE_ALLOWANCE_S) * 1000);
    }
}
