/* Drives calls: begins them, steps them, times them and ends them. */
#include <string.h>

#include "api/call.h"
#include "api/decoder.h"
#include "api/exchange.h"

/* More would make a step long, and a transport counts in an int. */
#define WORK_MAX ((size_t)1 << 20)

uint32_t un_now_ms(const un_client *client)
{
    const un_platform *platform = client->platform;

    return platform->now_ms(platform->context);
}

void un_timer_set(const un_client *client, un_timer *timer, uint32_t span_ms)
{
    timer->started_ms = un_now_ms(client);
    timer->span_ms = span_ms;
}

uint32_t un_timer_left(const un_client *client, const un_timer *timer)
{
    if (timer->span_ms == 0) {
        return UINT32_MAX;
    }
    return timer->span_ms - un_min(un_now_ms(client) - timer->started_ms, timer->span_ms);
}

uint32_t un_jitter(const un_client *client, uint32_t ms)
{
    const un_platform *platform = client->platform;
    uint32_t noise = 0;

    (void)platform->entropy(platform->context, &noise, sizeof noise);
    return ms - noise % (ms / 8 + 1);
}

const un_server *un_current_server(const un_client *client)
{
    return client->server ? client->server : &client->config.api;
}

void un_set_cause(un_client *client, un_cause cause)
{
    client->error.cause = cause;
    client->error.kind = un_cause_kind(cause);
}

un_err un_end(un_client *client)
{
    client->step = NULL;
    return client->error.kind;
}

un_err un_end_with(un_client *client, un_cause cause)
{
    un_set_cause(client, cause);
    return un_end(client);
}

un_err un_end_unknown(un_client *client, const char *field)
{
    client->error.cause = UN_CAUSE_REPLY_FIELD;
    client->error.kind = UN_ERR_OUTCOME_UNKNOWN;
    client->error.field = field;
    client->error.may_have_run = true;
    return un_end(client);
}

void un_hang_up(un_client *client)
{
    if (client->connected) {
        un_transport *transport = client->connected->transport;

        client->connected = NULL;
        client->reusable = false;
        transport->ops->close(transport);
    }
}

un_err un_abandon(un_client *client, un_cause cause)
{
    un_exchange_drop(client);
    memset(&client->error, 0, sizeof client->error);
    if (client->call.polling.interval_ms || (client->attempt.sent && !un_is_repeatable(client))) {
        client->error.may_have_run = true;
    }
    return un_end_with(client, cause);
}

static bool is_usable(const un_config *config)
{
    return config->platform && config->api.transport && config->work &&
           config->work_size >= UN_WORK_MIN;
}

static un_err adopt(un_client *client, const un_config *config)
{
    client->config = *config;
    client->platform = config->platform;
    if (UN_ROOMY && config->work_size > WORK_MAX) {
        client->config.work_size = WORK_MAX;
    }
    return un_end_with(client, is_usable(config) ? UN_CAUSE_NONE : UN_CAUSE_CONFIG);
}

un_err un_init(un_client *client, const un_config *config)
{
    memset(client, 0, sizeof *client);
    return adopt(client, config);
}

un_err un_configure(un_client *client, const un_config *config)
{
    un_disconnect(client);
    return adopt(client, config);
}

void un_disconnect(un_client *client)
{
    if (client->step) {
        (void)un_abandon(client, UN_CAUSE_CANCELLED);
    }
    un_hang_up(client);
}

/* False for an id that could change the shape of a request line. */
static bool set_id(un_client *client, const char *id)
{
    size_t size = 0;

    for (; id && id[size]; size++) {
        uint8_t c = (uint8_t)id[size];

        if (size == UN_ID_SIZE - 1 || c <= ' ' || c > '~' || strchr("/\\?#%", c)) {
            return false;
        }
    }
    /* A proxy would resolve "." and ".." into another path. */
    if (size == 0 || id[0] == '.') {
        return false;
    }
    memmove(client->call.id, id, size + 1);
    return true;
}

bool un_adopt_id(un_client *client, char *id, const char *field)
{
    if (set_id(client, id)) {
        return true;
    }
    id[0] = '\0';
    (void)un_end_unknown(client, field);
    return false;
}

un_err un_begin(un_client *client, const un_endpoint *endpoint, const char *id,
                const void *arguments, void *record)
{
    un_call *call = &client->call;

    if (client->step) {
        un_set_cause(client, UN_CAUSE_BUSY);
        return UN_ERR_ARGUMENT;
    }
    memset(call, 0, sizeof *call);

    bool id_fits = !strchr(endpoint->path, '*') || set_id(client, id);

    memset(&client->error, 0, sizeof client->error);
    if (record) {
        memset(record, 0, endpoint->record_size);
    }
    client->server = endpoint->flags & UN_ON_PORTAL ? &client->config.portal : &client->config.api;
    client->link = client->server->transport;
    if (!is_usable(&client->config) || !client->link) {
        return un_end_with(client, UN_CAUSE_CONFIG);
    }
    if (!id_fits) {
        return un_end_with(client, UN_CAUSE_ID);
    }
    call->on_reply = un_on_reply;
    call->arguments = arguments;
    call->record = record;
    un_timer_set(client, &call->deadline, client->config.timing.total_ms);
    return un_follow(client, endpoint, 0);
}

un_err un_begin_kept(un_client *client, const un_endpoint *endpoint, const char *id, un_kept kept,
                     void *record)
{
    un_err started = un_begin(client, endpoint, id, &client->call.kept, record);

    if (started == UN_PENDING) {
        client->call.kept = kept;
    }
    return started;
}

un_err un_follow(un_client *client, const un_endpoint *endpoint, uint32_t delay_ms)
{
    memset(&client->request, 0, sizeof client->request);
    client->request.endpoint = endpoint;
    client->request.conclude = endpoint->conclude ? endpoint->conclude : un_end;
    client->request.reply_ms = endpoint->reply_s * 1000U;
    return un_resend(client, delay_ms);
}

un_err un_resend(un_client *client, uint32_t delay_ms)
{
    memset(&client->attempt, 0, sizeof client->attempt);
    memset(&client->wanted, 0, sizeof client->wanted);
    un_timer_set(client, &client->call.timer, delay_ms);
    client->step = un_exchange_step;
    return UN_PENDING;
}

un_err un_step(un_client *client)
{
    un_call *call = &client->call;

    if (!client->step) {
        return client->error.kind;
    }

    uint32_t left = un_timer_left(client, &call->deadline);

    if (left == 0) {
        return un_abandon(client, call->cancelling ? UN_CAUSE_CANCELLED : UN_CAUSE_DEADLINE);
    }
    memset(&client->wanted, 0, sizeof client->wanted);

    un_err result = client->step(client);

    if (client->wanted.timeout_ms > left) {
        client->wanted.timeout_ms = left;
    }
    return result;
}

void un_sleep(un_client *client, uint32_t limit_ms)
{
    uint32_t timeout_ms = un_min(client->wanted.timeout_ms, limit_ms);

    if (client->step && timeout_ms) {
        client->link->ops->wait(client->link, client->wanted.events, timeout_ms);
    }
}

un_progress un_call_progress(const un_client *client)
{
    const un_attempt *attempt = &client->attempt;
    un_progress progress = { UN_STAGE_PREPARING, attempt->body_encoded, attempt->body_size };

    if (client->error.kind == UN_ERR_RATE_LIMIT) {
        progress.stage = UN_STAGE_RATE_LIMITED;
    } else if (attempt->sent || client->call.polling.interval_ms) {
        progress.stage = UN_STAGE_WAITING;
    } else if (attempt->phase > UN_SIGNING && attempt->body_encoded) {
        progress.stage = UN_STAGE_SENDING;
    }
    return progress;
}

uint32_t un_server_time(const un_client *client)
{
    return client->attempt.phase > UN_SIGNING ? client->as.reply.http.date : 0;
}

un_err un_wait(un_client *client, un_err started)
{
    un_err result = started;

    while (result == UN_PENDING) {
        result = un_step(client);
        un_sleep(client, UINT32_MAX);
    }
    return result;
}
