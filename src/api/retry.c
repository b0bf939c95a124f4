/* What an attempt's end means, and whether the request is safe to send again. */
#include "api/call.h"
#include "api/exchange.h"

enum {
    FAILURES_MAX = 3,
    FAILURE_DELAY_MS = 100, /* then four times as long */
    RATE_LIMITS_MAX = 10,
    RATE_LIMIT_DELAY_MS = 500, /* then twice as long */
    RATE_LIMIT_DELAY_MAX_MS = 16000,
    RATE_LIMIT_PATIENCE_MS = 60000,
    SKEW_MIN_S = 60,
    SKEW_REFUSED_S = 300,
    SKEW_MAX_S = 86400
};

#define NEVER UINT32_MAX

bool un_is_repeatable(const un_client *client)
{
    const un_endpoint *endpoint = client->call.request.endpoint;

    return endpoint->method == UN_GET || endpoint->method == UN_DELETE ||
           endpoint->flags & UN_REPEATABLE;
}

bool un_is_accepted(const un_client *client)
{
    unsigned status = client->attempt.as.reply.http.status;

    return client->call.request.endpoint->flags & UN_UPGRADES ? status == 101 : status / 100 == 2;
}

/* How far the server's clock is from the time that was signed; 0 if it did not say. */
static uint32_t skew_s(const un_attempt *attempt)
{
    uint32_t date = attempt->as.reply.http.date;

    if (!date || !attempt->timestamp) {
        return 0;
    }
    return date > attempt->timestamp ? date - attempt->timestamp : attempt->timestamp - date;
}

static un_cause refusal(const un_client *client)
{
    const un_error *error = &client->error;

    if (error->status == 401) {
        bool clock = skew_s(&client->attempt) > SKEW_REFUSED_S ||
                     un_mentions(error->code, "timestamp") ||
                     un_mentions(error->message, "timestamp");

        return clock ? UN_CAUSE_CLOCK_SKEW : UN_CAUSE_UNAUTHORIZED;
    }
    if (error->status == 428) {
        return UN_CAUSE_CHALLENGE;
    }
    return error->status == 429 ? UN_CAUSE_RATE_LIMIT : UN_CAUSE_REFUSED;
}

/* Only a verified server may move the clock, and only the one that signs. */
static uint32_t delay_after_401(un_client *client)
{
    un_request *request = &client->call.request;
    const un_attempt *attempt = &client->attempt;
    uint32_t skew = skew_s(attempt);

    if (request->clock_corrected || skew < SKEW_MIN_S || skew > SKEW_MAX_S ||
        !un_current_server(client)->transport->verified) {
        return NEVER;
    }
    request->clock_corrected = true;
    client->clock_offset_s += attempt->as.reply.http.date - attempt->timestamp;
    return 0;
}

static uint32_t delay_after_429(un_client *client)
{
    un_request *request = &client->call.request;
    uint32_t asked_ms = client->error.retry_after_s * 1000;
    uint32_t delay_ms =
        un_jitter(client, un_min((uint32_t)RATE_LIMIT_DELAY_MS << request->rate_limits,
                                 RATE_LIMIT_DELAY_MAX_MS));

    if (client->attempt.as.reply.http.retry_after_s) {
        delay_ms = asked_ms + FAILURE_DELAY_MS - un_jitter(client, FAILURE_DELAY_MS);
    }
    request->rate_limited_ms += delay_ms;
    if (++request->rate_limits == RATE_LIMITS_MAX ||
        request->rate_limited_ms >
            un_or_default(client->config.timing.rate_limit_ms, RATE_LIMIT_PATIENCE_MS)) {
        return NEVER;
    }
    return delay_ms;
}

bool un_is_transient(const un_error *error)
{
    return error->status >= 500 || error->kind == UN_ERR_TIMEOUT ||
           (error->kind == UN_ERR_NETWORK && error->cause != UN_CAUSE_PROXY_REFUSED);
}

static uint32_t delay_before_repeat(un_client *client)
{
    un_request *request = &client->call.request;
    const un_error *error = &client->error;
    unsigned flags = request->endpoint->flags;

    if (client->call.cancelling && !un_is_repeatable(client)) {
        return NEVER;
    }
    if (error->status == 401) {
        return delay_after_401(client);
    }
    if (flags & UN_SINGLE_TRY) {
        return NEVER;
    }
    if (error->status == 429) {
        return delay_after_429(client);
    }
    if (!un_is_transient(error) || error->may_have_run ||
        (request->delivered && (!(flags & UN_STABLE_REPLY) || client->tap.write)) ||
        ++request->failures == FAILURES_MAX) {
        return NEVER;
    }
    request->reached |= client->attempt.sent;
    return un_jitter(client, (uint32_t)FAILURE_DELAY_MS << 2 * (request->failures - 1));
}

static void judge(un_client *client, un_cause cause)
{
    const un_request *request = &client->call.request;
    const un_http_reader *http = &client->attempt.as.reply.http;
    un_error *error = &client->error;
    bool accepted = un_is_accepted(client);

    if (http->status == 404 && request->reached && request->endpoint->method == UN_DELETE) {
        un_set_cause(client, UN_CAUSE_NONE); /* the attempt that seemed to fail did the work */
        return;
    }
    if (http->status && !accepted) {
        error->status = http->status;
        error->retry_after_s = http->retry_after_s - (http->retry_after_s != 0);
        error->detail = 0;
        cause = refusal(client);
    }
    un_set_cause(client, cause);
    error->may_have_run = cause && (client->attempt.sent || accepted) &&
                          !un_is_repeatable(client) && (!error->status || error->status >= 500);
    if (error->may_have_run && error->kind != UN_ERR_LOCAL) {
        error->kind = UN_ERR_OUTCOME_UNKNOWN;
    }
}

un_err un_settle(un_client *client, un_cause cause)
{
    /* An upgraded connection is no longer HTTP's to reuse or to close. */
    if (!cause && client->attempt.as.reply.http.status == 101 && un_is_accepted(client)) {
        client->reusable = false;
    } else {
        un_exchange_drop(client);
    }
    judge(client, cause);

    uint32_t delay_ms = client->error.cause ? delay_before_repeat(client) : NEVER;
    un_phase conclude = UN_HOOK(client, conclude);

    if (delay_ms != NEVER) {
        return un_resend(client, delay_ms);
    }
    return conclude ? conclude(client) : un_end(client);
}
