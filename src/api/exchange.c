#include "api/exchange.h"

#include <string.h>

#include "api/call.h"
#include "api/decoder.h"
#include "api/encoder.h"
#include "api/head.h"
#include "net/http.h"

enum {
    KEEP_MS = 30000,
    PROGRESS_BYTES = 1024, /* fewer do not reset the idle timer, so a peer cannot drip for ever */
    TRANSFER_MAX = 1 << 20
};

static un_transport *link_of(const un_client *client)
{
    return un_current_server(client)->transport;
}

static bool is_not_yet(int result)
{
    return result < 0 && result >= -UN_WANT_STEP;
}

static void restart_idle_timer(un_client *client, uint32_t extra_ms)
{
    uint32_t idle_ms = un_idle_ms(client);

    client->attempt.moved = 0;
    un_timer_set(client, &client->call.timer, idle_ms + un_min(extra_ms, UINT32_MAX - 1 - idle_ms));
}

static void note_progress(un_client *client, int bytes)
{
    client->attempt.moved += (size_t)bytes;
    if (client->attempt.moved >= PROGRESS_BYTES) {
        restart_idle_timer(client, 0);
    }
}

/* Act on a transport's negative result: wait for what it wants, or fail. */
static un_err hold_up(un_client *client, int result, un_cause when_late)
{
    if (!is_not_yet(result)) {
        client->error.detail = link_of(client)->detail;
        return un_settle(client, (un_cause)-result);
    }

    /* Only a peer that keeps us waiting is late: the time may have gone on a slow sink. */
    if (result == -UN_WANT_STEP) {
        return UN_PENDING;
    }
    client->wanted.events = (unsigned)-result;
    client->wanted.timeout_ms = un_timer_left(client, &client->call.timer);
    return client->wanted.timeout_ms ? UN_PENDING : un_settle(client, when_late);
}

static un_writer work_writer(const un_client *client)
{
    char *work = client->config.work;
    size_t size = client->config.work_size;
    un_writer writer = { work, work + (size < TRANSFER_MAX ? size : TRANSFER_MAX), false };

    return writer;
}

static un_cause take_reply(un_client *client, char *data, size_t size)
{
    un_attempt *attempt = &client->attempt;
    un_http_reader *http = &attempt->as.reply.http;
    const un_hooks *hooks = client->call.request.endpoint->hooks;
    un_cause cause = UN_CAUSE_NONE;

    attempt->at = 0;
    attempt->end = size;
    while (!cause && attempt->at < size && !un_http_ended(http)) {
        un_http_piece piece;

        cause = un_http_read(http, data + attempt->at, size - attempt->at, &piece);
        if (piece.body_size) {
            cause = un_decode(client, data + attempt->at, piece.body_size);
        } else if (piece.header && hooks && hooks->take_header) {
            hooks->take_header(client, piece.header);
        }
        attempt->at += piece.used;
    }
    return cause;
}

static un_err finish_reply(un_client *client)
{
    const un_attempt *attempt = &client->attempt;
    const un_http_reader *http = &attempt->as.reply.http;

    client->reusable = attempt->sent && !http->must_close && attempt->at == attempt->end;
    un_timer_set(client, &client->kept, un_or_default(client->config.timing.keep_ms, KEEP_MS));
    return un_settle(client, un_decode_end(client));
}

static un_err step_receive(un_client *client)
{
    un_transport *link = link_of(client);
    un_decoder *reply = &client->attempt.as.reply;
    un_writer work = work_writer(client);
    int got = link->ops->receive(link, work.at, (size_t)(work.end - work.at));

    if (got > 0) {
        bool awaited = reply->body_size == 0;
        un_cause cause = take_reply(client, work.at, (size_t)got);

        if (cause) {
            return un_settle(client, cause);
        }
        if (UN_HOOK(client, take_body)) {
            restart_idle_timer(client, client->call.request.reply_ms);
        } else if (reply->body_size) {
            note_progress(client, awaited ? PROGRESS_BYTES : got);
        }
    } else if (got == -UN_CAUSE_CLOSED) {
        un_http_closed(&reply->http);
    }
    if (un_http_ended(&reply->http)) {
        return finish_reply(client);
    }
    return got > 0 ? UN_PENDING : hold_up(client, got, UN_CAUSE_STALLED);
}

/* A server may refuse a request before it has read it all, and then stop reading. So when sending
 * is held up, look for a reply. One byte is enough, and the work buffer is in use. */
static un_err hold_up_sending(un_client *client, int result)
{
    un_transport *link = link_of(client);
    un_http_reader *http = &client->attempt.as.reply.http;
    int detail = link->detail;
    char byte = 0;
    int got = link->ops->receive(link, &byte, 1);

    if (got == 1) {
        un_http_piece piece;
        un_cause cause = un_http_read(http, &byte, 1, &piece);

        if (http->status) {
            client->call.step = step_receive;
            restart_idle_timer(client, 0);
        }
        return cause ? un_settle(client, cause) : UN_PENDING;
    }
    if (got == -UN_WANT_STEP || (is_not_yet(result) && !is_not_yet(got))) {
        result = got;
    } else if (!is_not_yet(result)) {
        link->detail = detail;
    } else if (result != -UN_WANT_STEP) {
        result = -(-result | -got);
    }
    return hold_up(client, result, UN_CAUSE_STALLED);
}

/* Put the next bytes of the body in the work buffer, after what `work` has written. */
static un_cause encode_more(un_client *client, un_writer *work)
{
    un_attempt *attempt = &client->attempt;
    const char *start = work->at;

    if (UN_ROOMY) {
        attempt->encoder.base64 = client->config.platform->base64;
    }

    un_cause cause =
        un_encode(&attempt->encoder, client->call.request.endpoint, client->call.arguments, work);

    attempt->body_encoded += (size_t)(work->at - start);
    attempt->at = 0;
    attempt->end = (size_t)(work->at - (char *)client->config.work);
    if (cause) {
        client->error.field = attempt->encoder.member->name;
    } else if (attempt->is_signed &&
               (attempt->encoder.done ? attempt->body_encoded != attempt->body_size
                                      : attempt->body_encoded > attempt->body_size)) {
        cause = UN_CAUSE_SOURCE_CHANGED;
    }
    return cause;
}

static un_err step_send(un_client *client)
{
    un_attempt *attempt = &client->attempt;
    un_transport *link = link_of(client);
    un_writer work = work_writer(client);
    int result = 0;

    if (attempt->at < attempt->end) {
        result = link->ops->send(link, work.at + attempt->at, attempt->end - attempt->at);
        if (result > 0) {
            attempt->at += (size_t)result;
            attempt->sent =
                attempt->at == attempt->end && attempt->body_encoded == attempt->body_size;
            note_progress(client, result);
        }
    } else if (!attempt->encoder.done) {
        un_cause cause = encode_more(client, &work);

        return cause ? un_settle(client, cause) : UN_PENDING;
    } else {
        result = link->ops->flush ? link->ops->flush(link) : 0;
        if (result == 0) {
            client->call.step = step_receive;
            restart_idle_timer(client, client->call.request.reply_ms);
        }
    }
    return result < 0 ? hold_up_sending(client, result) : UN_PENDING;
}

static un_err begin_sending(un_client *client)
{
    un_writer work = work_writer(client);

    un_put_head(client, &work);

    un_cause cause = work.overflowed ? UN_CAUSE_WORK_SIZE : encode_more(client, &work);

    if (cause) {
        return un_settle(client, cause);
    }
    client->reusable = false;
    client->call.step = step_send;
    restart_idle_timer(client, 0);
    return UN_PENDING;
}

static un_err step_connect(un_client *client)
{
    const un_server *server = client->connected;
    int result = server->transport->ops->connect(server->transport, server->host, server->port);

    return result ? hold_up(client, result, UN_CAUSE_CONNECT_TIMEOUT) : begin_sending(client);
}

/* A kept connection is fit if it is young, and has nothing to read, not even its end. */
static un_err step_choose_connection(un_client *client)
{
    const un_server *server = un_current_server(client);
    un_transport *link = server->transport;

    if (client->reusable && client->connected == server && un_timer_left(client, &client->kept)) {
        char byte = 0;
        int got = link->ops->receive(link, &byte, 1);

        if (is_not_yet(got)) {
            return got == -UN_WANT_STEP ? UN_PENDING : begin_sending(client);
        }
    }
    un_hang_up(client);
    client->connected = server;
    client->call.step = step_connect;
    un_timer_set(client, &client->call.timer, un_connect_ms(client));
    return UN_PENDING;
}

/* Playing the body for the signature also checks it, so bad input never opens a connection. */
static un_err step_sign(un_client *client)
{
    un_attempt *attempt = &client->attempt;
    const un_endpoint *endpoint = client->call.request.endpoint;
    un_writer work = work_writer(client);
    un_cause cause = encode_more(client, &work);

    if (cause) {
        return un_settle(client, cause);
    }
    if (attempt->timestamp) {
        br_hmac_update(&attempt->as.signing, client->config.work, attempt->end);
        if (attempt->encoder.done) {
            br_hmac_out(&attempt->as.signing, attempt->signature);
        }
    }
    if (attempt->encoder.done) {
        memset(&attempt->as, 0, sizeof attempt->as);
        attempt->is_signed = true;
        attempt->body_size = attempt->body_encoded;
        attempt->body_encoded = 0;
        un_encoder_rewind(&attempt->encoder, endpoint);
        client->call.step = step_choose_connection;
    }
    return UN_PENDING;
}

un_err un_exchange_begin(un_client *client)
{
    memset(&client->error, 0, sizeof client->error);
    un_encoder_rewind(&client->attempt.encoder, client->call.request.endpoint);
    client->call.step = step_sign;

    un_cause cause = un_sign_begin(client);

    return cause ? un_settle(client, cause) : UN_PENDING;
}

void un_exchange_drop(un_client *client)
{
    un_attempt *attempt = &client->attempt;

    if (!attempt->is_signed) {
        memset(&attempt->as, 0, sizeof attempt->as);
    } else if (attempt->as.reply.text) {
        *attempt->as.reply.text = '\0'; /* half an id is worse than none */
    }
    if (!client->reusable) {
        un_hang_up(client);
    }
}
