/* Follows a job from the reply that names it to its end, or cancels it on the way. */
#include <string.h>

#include "api/call.h"
#include "api/exchange.h"
#include "api/result.h"

enum {
    POLL_FIRST_MS = 40,
    POLL_MAX_MS = 2000,
    POLL_SLOWED_MAX_MS = 30000,
    FAILURES_MAX = 30,
    FAILURES_UNKNOWN_JOB_MAX = 3,
    MISSES_MAX = 5 /* a new job may not be registered yet */
};

/* By default 40, 120, 360 and 630 ms: a short job is seen soon, in three polls at most within a
 * second, whatever the jitter. */
uint32_t un_next_poll_delay(un_client *client)
{
    const un_timing *timing = &client->config.timing;
    uint32_t *interval = &client->call.polling.interval_ms;
    uint32_t grown = *interval < 250 ? *interval * 3 : *interval + *interval / 4 * 3 + 2;

    *interval = un_min(un_or_default(grown, un_or_default(timing->poll_first_ms, POLL_FIRST_MS)),
                       un_or_default(timing->poll_max_ms, POLL_MAX_MS));
    return un_jitter(client, *interval);
}

static un_err conclude_cancel(un_client *client)
{
    un_result *result = client->call.record;
    bool agreed = client->error.kind == UN_OK;

    result->state = agreed ? UN_JOB_CANCELLED : UN_JOB_UNKNOWN;
    client->error.may_have_run = true;
    return un_end_with(client, agreed ? UN_CAUSE_JOB_CANCELLED : UN_CAUSE_CANCELLED);
}

static un_err ask_to_stop(un_client *client)
{
    static const un_hooks hooks = { .conclude = conclude_cancel };
    static const un_endpoint stop = { .method = UN_DELETE, .path = "/jobs/*", .hooks = &hooks };

    return un_follow(client, &stop, 0);
}

static bool is_polling(const un_client *client)
{
    return client->call.request.endpoint == &un_poll_endpoint;
}

/* A receipt that is on its way is worth waiting for: without its id the job would run on. */
static un_err cancel(un_client *client)
{
    un_call *call = &client->call;
    bool receipt_due = client->attempt.sent && call->request.endpoint->flags & UN_ANSWERS_AT_ONCE;

    if (!is_polling(client) && !receipt_due) {
        return un_abandon(client, UN_CAUSE_CANCELLED);
    }
    un_wind_down(client);
    if (receipt_due) {
        return UN_PENDING;
    }
    un_exchange_drop(client);
    return ask_to_stop(client);
}

static un_err poll_again(un_client *client, uint32_t at_least_ms)
{
    un_call *call = &client->call;
    un_result *result = call->record;
    un_job_state state = result->state;
    uint32_t delay_ms = un_next_poll_delay(client);

    un_result_clear(result);
    result->state = state;
    memcpy(result->job_id, call->id, UN_ID_SIZE);
    if (call->cancelling) {
        return ask_to_stop(client);
    }
    if (un_timer_left(client, &call->polling.patience) <= at_least_ms) {
        return un_abandon(client, UN_CAUSE_DEADLINE);
    }
    return un_follow(client, &un_poll_endpoint, delay_ms > at_least_ms ? delay_ms : at_least_ms);
}

static un_err end_with_result(un_client *client, const un_result *result)
{
    if (result->state == UN_JOB_TIMED_OUT) {
        return un_end_with(client, UN_CAUSE_TIME_LIMIT);
    }
    if (result->state == UN_JOB_CANCELLED) {
        return un_end_with(client, UN_CAUSE_JOB_CANCELLED);
    }
    return un_end_with(client, result->exit_code < 0 ? UN_CAUSE_NO_EXIT_CODE : UN_CAUSE_NONE);
}

static un_err conclude_reply(un_client *client, un_result *result)
{
    un_polling *polling = &client->call.polling;
    bool receipt = client->call.request.endpoint->flags & UN_ANSWERS_AT_ONCE ||
                   client->attempt.as.reply.http.status == 202;

    un_result_judge(result);
    if (receipt && result->state == UN_JOB_FAILED && !result->error[0]) {
        result->state = UN_JOB_PENDING;
    }
    if (result->state > UN_JOB_RUNNING) {
        return end_with_result(client, result);
    }
    if (!is_polling(client) && !un_set_id(client, result->job_id)) {
        result->job_id[0] = '\0';
        return un_end_unknown(client, "job_id");
    }
    polling->job_known = true;
    polling->server_failed = false;
    polling->failures = polling->misses = 0;
    polling->slowed_ms = 0;
    return poll_again(client, 0);
}

static un_err conclude_failed_poll(un_client *client, un_result *result)
{
    un_polling *polling = &client->call.polling;
    un_error *error = &client->error;
    bool transient = un_is_transient(error);

    if (error->status == 429) {
        uint32_t asked_ms = error->retry_after_s * 1000;

        polling->slowed_ms = un_min(
            2 * un_or_default(polling->slowed_ms, polling->interval_ms + 500), POLL_SLOWED_MAX_MS);
        return poll_again(client, un_or_default(asked_ms, un_jitter(client, polling->slowed_ms)));
    }
    if (error->status == 404) {
        /* Jobs live in the server's memory, so one that is missing after a 5xx is gone. */
        if (!polling->server_failed && ++polling->misses <= MISSES_MAX) {
            return poll_again(client, 0);
        }
        if (polling->server_failed || polling->job_known) {
            un_set_cause(client, UN_CAUSE_JOB_LOST);
        }
    }
    polling->server_failed |= error->status >= 500;
    if (transient &&
        ++polling->failures < (polling->job_known ? FAILURES_MAX : FAILURES_UNKNOWN_JOB_MAX)) {
        return poll_again(client, 0);
    }
    if (polling->job_known && (transient || error->kind == UN_ERR_PROTOCOL)) {
        error->kind = UN_ERR_OUTCOME_UNKNOWN;
    }
    result->state = UN_JOB_UNKNOWN;
    error->may_have_run = polling->job_known || error->kind == UN_ERR_OUTCOME_UNKNOWN;
    return un_end(client);
}

static un_err conclude(un_client *client)
{
    un_result *result = client->call.record;
    un_error *error = &client->error;

    if (error->kind == UN_OK) {
        return conclude_reply(client, result);
    }
    if (is_polling(client)) {
        return conclude_failed_poll(client, result);
    }
    if (client->call.cancelling) {
        return un_end_with(client, UN_CAUSE_CANCELLED);
    }
    if ((error->status == 408 || error->status == 504) && client->attempt.sent) {
        error->may_have_run = true;
        return un_end_with(client, UN_CAUSE_TIME_LIMIT);
    }
    return un_end(client);
}

const un_hooks un_job_hooks = { .conclude = conclude, .cancel = cancel };

const un_endpoint un_poll_endpoint = {
    .method = UN_GET,
    .path = "/jobs/*",
    .flags = UN_SINGLE_TRY,
    .reply = un_result_fields,
    .hooks = &un_job_hooks,
};
