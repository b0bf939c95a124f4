/* What an attempt's end means, and whether the request is safe to send again. */
#include "api/call.h"
#include "api/exchange.h"

enum {
    FAILURES_MAX = 3,
    FAILURE_DELAY_MS = 100, /* then four times as long */
    RATE_LIMITS_MAX = 10,
    RATE_LIMIT_DELAY_MS = 500, /* then twice as long */
    DOUBLINGS_MAX = 5,
    RATE_LIMIT_PATIENCE_MS = 60000,
    SKEW_MIN_S = 60,
    SKEW_REFUSED_S = 300,
    SKEW_MAX_S = 86400
};

#define NEVER UINT32_MAX

bool un_is_repeatable(const un_client *client)
{
    const un_endpoint *endpoint = client->request.endpoint;

    return endpoint->method == UN_GET || endpoint->method == UN_DELETE ||
           endpoint->flags & UN_REPEATABLE;
}

/* How far the server's clock is from the time that was signed; 0 if it did not say. */
static uint32_t skew_s(const un_client *client)
{
    const un_attempt *attempt = &client->attempt;
    uint32_t date = client->as.reply.http.date;

    if (!date || !attempt->timestamp) {
        return 0;
    }
    return date > attempt->timestamp ? date - attempt->timestamp : attempt->timestamp - date;
}

static un_cause refusal(const un_client *client, uint32_t skew)
{
    const un_error *error = &client->error;

    if (error->status == 401) {
        bool clock = skew > SKEW_REFUSED_S || un_mentions(error->code, "timestamp") ||
                     un_mentions(error->message, "timestamp");

        return clock ? UN_CAUSE_CLOCK_SKEW : UN_CAUSE_UNAUTHORIZED;
    }
    if (error->status == 428) {
        return UN_CAUSE_CHALLENGE;
    }
    return error->status == 429 ? UN_CAUSE_RATE_LIMIT : UN_CAUSE_REFUSED;
}

/* Only a verified server may move the clock, and only the one that signs. */
static uint32_t delay_after_401(un_client *client, uint32_t skew)
{
    un_request *request = &client->request;
    const un_attempt *attempt = &client->attempt;

    if (request->clock_corrected || skew < SKEW_MIN_S || skew > SKEW_MAX_S ||
        !client->link->verified) {
        return NEVER;
    }
    request->clock_corrected = true;
    client->clock_offset_s += client->as.reply.http.date - attempt->timestamp;
    return 0;
}

static uint32_t delay_after_429(un_client *client)
{
    un_request *request = &client->request;
    uint32_t backoff_ms = (uint32_t)RATE_LIMIT_DELAY_MS
                          << un_min(request->rate_limits, DOUBLINGS_MAX);
    uint32_t delay_ms =
        client->error.retry_after_s * 1000 +
        un_jitter(client, client->as.reply.http.has_retry_after ? FAILURE_DELAY_MS : backoff_ms);

    request->rate_limited_ms += delay_ms;
    if (request->rate_limits++ == RATE_LIMITS_MAX - 1 ||
        request->rate_limited_ms >
            un_or_default(client->config.timing.rate_limit_ms, RATE_LIMIT_PATIENCE_MS)) {
        return NEVER;
    }
    return delay_ms;
}

static uint32_t delay_before_repeat(un_client *client, uint32_t skew)
{
    un_request *request = &client->request;
    const un_error *error = &client->error;

    if (request->last_try) {
        return NEVER;
    }
    if (error->status == 401) {
        return delay_after_401(client, skew);
    }
    if (request->endpoint->flags & UN_SINGLE_TRY) {
        return NEVER;
    }
    if (error->kind == UN_ERR_RATE_LIMIT) {
        return delay_after_429(client);
    }
    if (!client->attempt.transient || error->may_have_run || request->delivered ||
        ++request->failures == FAILURES_MAX) {
        return NEVER;
    }
    request->reached |= client->attempt.sent;
    return un_jitter(client, (uint32_t)FAILURE_DELAY_MS * request->failures * request->failures);
}

static void judge(un_client *client, un_cause cause, uint32_t skew)
{
    const un_request *request = &client->request;
    const un_http_reader *http = &client->as.reply.http;
    un_error *error = &client->error;
    bool accepted = un_is_accepted(client);

    if (http->status == 404 && request->reached && request->endpoint->method == UN_DELETE) {
        un_set_cause(client, UN_CAUSE_NONE); /* the attempt that seemed to fail did the work */
        return;
    }
    if (http->status && !accepted) {
        error->status = http->status;
        error->retry_after_s = http->retry_after_s;
        error->detail = 0;
        cause = refusal(client, skew);
    }
    un_set_cause(client, cause);
    if (cause && (client->attempt.sent || accepted) && !un_is_repeatable(client) &&
        (!error->status || error->status >= 500)) {
        error->may_have_run = true;
        if (error->kind != UN_ERR_LOCAL) {
            error->kind = UN_ERR_OUTCOME_UNKNOWN;
        }
    }
    client->attempt.transient = error->status >= 500 || error->kind == UN_ERR_TIMEOUT ||
                                (error->kind == UN_ERR_NETWORK && cause != UN_CAUSE_PROXY_REFUSED);
}

un_err un_settle(un_client *client, un_cause cause)
{
    un_exchange_drop(client);

    uint32_t skew = skew_s(client);

    judge(client, cause, skew);

    uint32_t delay_ms = delay_before_repeat(client, skew);

    if (delay_ms != NEVER) {
        return un_resend(client, delay_ms);
    }
    return client->request.conclude(client);
}
