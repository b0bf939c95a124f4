/* Follows a job from the reply that names it to its end. */
#include "api/call.h"
#include "api/exchange.h"
#include "api/result.h"

enum {
    POLL_FIRST_MS = 40,
    POLL_MAX_MS = 2000,
    POLL_SLOWED_MAX_MS = 30000,
    TRIES_MAX = 30,
    MISSES_MAX = 5 /* a new job may not be registered yet */
};

/* By default 40, 120, 360 and 630 ms: a short job is seen soon, in three polls at most within a
 * second, whatever the jitter. */
uint32_t un_next_poll_delay(un_client *client)
{
    const un_timing *timing = &client->config.timing;
    uint32_t *interval = &client->call.polling.interval_ms;
    uint32_t grown = *interval < 250 ? *interval * 3 : *interval * 2 - *interval / 4;

    *interval = un_min(un_or_default(grown, un_or_default(timing->poll_first_ms, POLL_FIRST_MS)),
                       un_or_default(timing->poll_max_ms, POLL_MAX_MS));
    return un_jitter(client, *interval);
}

static bool is_polling(const un_client *client)
{
    return client->call.polling.interval_ms;
}

static un_err poll_again(un_client *client, uint32_t at_least_ms)
{
    un_call *call = &client->call;
    un_result *result = call->record;
    un_job_state state = result->state;

    un_result_clear(result);
    result->state = state;
    if (un_timer_left(client, &call->polling.patience) <= at_least_ms) {
        return un_abandon(client, UN_CAUSE_DEADLINE);
    }

    uint32_t delay_ms = un_next_poll_delay(client);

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

static bool is_receipt(const un_client *client)
{
    return client->request.endpoint->flags & UN_ANSWERS_AT_ONCE ||
           client->as.reply.http.status == 202;
}

static un_err conclude_reply(un_client *client, un_result *result)
{
    un_polling *polling = &client->call.polling;

    un_result_judge(result);
    if (result->state == UN_JOB_FAILED && !result->error[0] && is_receipt(client)) {
        result->state = UN_JOB_PENDING;
    }
    if (result->state > UN_JOB_RUNNING) {
        return end_with_result(client, result);
    }
    if (!is_polling(client) && !un_adopt_id(client, result->job_id, "job_id")) {
        return UN_ERR_OUTCOME_UNKNOWN;
    }
    polling->job_known = true;
    polling->server_failed = false;
    polling->tries_left = TRIES_MAX;
    polling->misses = 0;
    polling->slowed_ms = 0;
    return poll_again(client, 0);
}

static un_err conclude_failed_poll(un_client *client, un_result *result)
{
    un_polling *polling = &client->call.polling;
    un_error *error = &client->error;
    bool transient = client->attempt.transient;

    if (error->kind == UN_ERR_RATE_LIMIT) {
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
    if (transient && --polling->tries_left) {
        return poll_again(client, 0);
    }
    if (polling->job_known && (transient || error->kind == UN_ERR_PROTOCOL)) {
        error->kind = UN_ERR_OUTCOME_UNKNOWN;
    }
    result->state = UN_JOB_UNKNOWN;
    error->may_have_run = polling->job_known || error->kind == UN_ERR_OUTCOME_UNKNOWN;
    return un_end(client);
}

un_err un_conclude_job(un_client *client)
{
    un_result *result = client->call.record;
    un_error *error = &client->error;

    if (error->kind == UN_OK) {
        return conclude_reply(client, result);
    }
    if (is_polling(client)) {
        return conclude_failed_poll(client, result);
    }
    if ((error->status == 408 || error->status == 504) && client->attempt.sent) {
        error->may_have_run = true;
        return un_end_with(client, UN_CAUSE_TIME_LIMIT);
    }
    return un_end(client);
}

const un_endpoint un_poll_endpoint = {
    .method = UN_GET,
    .path = "/jobs/*",
    .flags = UN_SINGLE_TRY,
    .reply = un_result_fields,
    .conclude = un_conclude_job,
};
