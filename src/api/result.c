#include "api/result.h"

#include <string.h>

#include "api/call.h"

/* A job may wait this long for a slot before its time limit begins to count. */
enum {
    QUEUE_ALLOWANCE_MS = 300000
};

const un_field un_result_fields[] = { UN_RESULT_FIELDS, { 0 } };

/* A poll knows the id already, and a reply cut short must not spoil it. */
UN_TAKER(un_take_job_id)
{
    return client->call.polling.interval_ms ? UN_CAUSE_NONE
                                            : un_take_id(client, field, value, event);
}

bool un_succeeded(const un_result *result)
{
    return result->state == UN_JOB_EXITED && result->exit_code == 0;
}

void un_result_clear(un_result *result)
{
    memset(result, 0, sizeof *result);
    result->exit_code = result->stated_exit_code = result->time_ms = UN_NONE;
}

static un_job_state state_of(const un_result *result)
{
    const char *status = result->status;
    bool failed = un_after(status, "fail") != NULL;

    if (un_after(status, "cancel")) {
        return UN_JOB_CANCELLED;
    }
    if (un_after(status, "time")) {
        return UN_JOB_TIMED_OUT;
    }
    if (un_after(status, "pending")) {
        return UN_JOB_PENDING;
    }
    /* A word that we do not know is taken to mean that the job goes on. */
    if (*status && !failed && !un_after(status, "complete")) {
        return UN_JOB_RUNNING;
    }
    if (un_mentions(result->error, "timeout") || un_mentions(result->error, "timed out")) {
        return UN_JOB_TIMED_OUT;
    }
    if (result->signal[0] && result->signal[0] != '0') {
        return UN_JOB_KILLED;
    }
    failed = failed || result->error[0] || result->stated_failure;
    return result->stated_exit_code > 0 || (result->stated_exit_code == 0 && !failed)
               ? UN_JOB_EXITED
               : UN_JOB_FAILED;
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
    bool owned_by_other_call = call->step && call->record == result;
    un_err started = un_begin(client, endpoint, id, arguments, result);

    if (!owned_by_other_call) {
        un_result_clear(result);
    }
    if (started != UN_PENDING) {
        return started;
    }
    if (output) {
        call->sinks[UN_STREAM_OUT] = output->out;
        call->sinks[UN_STREAM_ERR] = output->err;
        call->item = output->artifacts;
    }
    return UN_PENDING;
}

void un_set_time_limit(un_client *client, uint32_t limit_s)
{
    un_call *call = &client->call;
    bool limited = limit_s && limit_s < (UINT32_MAX - QUEUE_ALLOWANCE_MS) / 1000;

    if (limited && !call->deadline.span_ms) {
        un_timer_set(client, &call->polling.patience, limit_s * 1000 + QUEUE_ALLOWANCE_MS);
    }
}
