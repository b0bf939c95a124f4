/* Each phase does a bounded piece of work, and gives what it wants next (UN_WANT_STEP if nothing),
 * or else how the attempt ended. */
#include "api/exchange.h"

#include <string.h>

#include "api/call.h"
#include "api/decoder.h"
#include "api/encoder.h"
#include "api/head.h"
#include "net/http.h"

enum {
    KEEP_MS = 30000,
    PROGRESS_BYTES = 1024 /* fewer do not reset the idle timer, so a peer cannot drip for ever */
};

static bool is_not_yet(int result)
{
    return result < 0 && result >= -UN_WANT_STEP;
}

/* What a transport's result means for the phase. */
static un_cause heed(un_client *client, int result)
{
    if (result < -UN_WANT_STEP) {
        client->error.detail = client->link->detail;
    }
    return result < 0 ? (un_cause)-result : UN_WANT_STEP;
}

void un_restart_idle_timer(un_client *client, uint32_t extra_ms)
{
    uint32_t span_ms = un_idle_ms(client) + extra_ms;

    client->attempt.moved = 0;
    un_timer_set(client, &client->call.timer, span_ms < extra_ms ? UINT32_MAX : span_ms);
}

static void note_progress(un_client *client, int bytes)
{
    client->attempt.moved += (size_t)bytes;
    if (client->attempt.moved >= PROGRESS_BYTES) {
        un_restart_idle_timer(client, 0);
    }
}

static int receive(un_client *client, void *buffer, size_t size)
{
    return client->link->ops->receive(client->link, buffer, size);
}

/* Read the work buffer from attempt.at to attempt.end. */
static un_cause take_reply(un_client *client)
{
    un_attempt *attempt = &client->attempt;
    un_http_reader *http = &client->as.reply.http;
    un_cause cause = UN_CAUSE_NONE;

    while (!cause && attempt->at < attempt->end && !un_http_ended(http)) {
        char *data = (char *)client->config.work + attempt->at;
        un_http_piece piece;

        cause = un_http_read(http, data, attempt->end - attempt->at, &piece);
        attempt->at += piece.used;
        if (!cause) {
            cause = (UN_HOOK(client, take_piece) ? UN_HOOK(client, take_piece)
                                                 : un_decode)(client, data, &piece);
        }
    }
    return cause;
}

static un_cause step_receive(un_client *client)
{
    un_attempt *attempt = &client->attempt;
    un_decoder *reply = &client->as.reply;
    int got = receive(client, client->config.work, client->config.work_size);

    if (got > 0) {
        attempt->at = 0;
        attempt->end = (size_t)got;

        un_cause cause = take_reply(client);

        if (cause) {
            return cause;
        }
        if (reply->body_size) {
            note_progress(client, got);
        }
    } else if (got == -UN_CAUSE_CLOSED) {
        un_http_closed(&reply->http);
    }
    if (!un_http_ended(&reply->http)) {
        return heed(client, got);
    }
    if (attempt->sent && !reply->http.must_close && attempt->at == attempt->end) {
        client->reusable = true;
    }
    un_timer_set(client, &client->kept, un_or_default(client->config.timing.keep_ms, KEEP_MS));
    return un_decode_end(client);
}

/* A server may refuse a request before it has read it all, and then stop reading. So when sending
 * is held up, look for a reply. One byte is enough, and the work buffer is in use. */
static un_cause hold_up_sending(un_client *client, int result)
{
    un_http_reader *http = &client->as.reply.http;
    un_cause held_by = heed(client, result);
    char byte;
    int got = receive(client, &byte, 1);

    if (got == 1) {
        un_http_piece piece;
        un_cause cause = un_http_read(http, &byte, 1, &piece);

        if (http->status) {
            client->attempt.phase = UN_RECEIVING;
            un_restart_idle_timer(client, 0);
        }
        return cause ? cause : UN_WANT_STEP;
    }
    if (got == -UN_WANT_STEP || (held_by <= UN_WANT_STEP && got < -UN_WANT_STEP)) {
        return heed(client, got);
    }
    return held_by < UN_WANT_STEP ? (un_cause)((int)held_by | -got) : held_by;
}

/* Fill the work buffer with the next bytes of the body, after the head if it is due. */
static un_cause encode_more(un_client *client, bool with_head)
{
    un_attempt *attempt = &client->attempt;
    un_encoder *encoder = &client->encoder;
    char *work = client->config.work;
    un_writer out = { work, work + client->config.work_size, false };

    if (with_head) {
        un_put_head(client, &out);
        if (out.overflowed) {
            return UN_CAUSE_WORK_SIZE;
        }
    }

    const char *body = out.at;
    un_cause cause = un_encode(client, &out);

    attempt->body_encoded += (size_t)(out.at - body);
    attempt->at = 0;
    attempt->end = (size_t)(out.at - work);
    if (cause) {
        client->error.field = encoder->member->name;
        return cause;
    }
    if (attempt->phase == UN_SENDING && attempt->body_encoded != attempt->body_size &&
        (!encoder->member || attempt->body_encoded > attempt->body_size)) {
        return UN_CAUSE_SOURCE_CHANGED;
    }
    return UN_WANT_STEP;
}

static un_cause step_send(un_client *client)
{
    un_attempt *attempt = &client->attempt;
    un_transport *link = client->link;
    int result;

    if (attempt->at < attempt->end) {
        result = link->ops->send(link, (char *)client->config.work + attempt->at,
                                 attempt->end - attempt->at);
        if (result > 0) {
            attempt->at += (size_t)result;
            if (attempt->at == attempt->end && attempt->body_encoded == attempt->body_size) {
                attempt->sent = true;
            }
            note_progress(client, result);
        }
    } else if (client->encoder.member) {
        return encode_more(client, false);
    } else {
        result = link->ops->flush ? link->ops->flush(link) : 0;
        if (result == 0) {
            attempt->phase = UN_RECEIVING;
            un_restart_idle_timer(client, client->request.reply_ms);
            attempt->moved = PROGRESS_BYTES; /* the first byte of the body ends that allowance */
        }
    }
    return result < 0 ? hold_up_sending(client, result) : UN_WANT_STEP;
}

static un_cause begin_sending(un_client *client)
{
    client->reusable = false;
    client->attempt.phase = UN_SENDING;
    un_restart_idle_timer(client, 0);
    return encode_more(client, true);
}

static un_cause step_connect(un_client *client)
{
    const un_server *server = client->server;
    int result = client->link->ops->connect(client->link, server->host, server->port);

    return result ? heed(client, result) : begin_sending(client);
}

/* A kept connection is fit if it is young, and has nothing to read, not even its end. */
static un_cause step_choose_connection(un_client *client)
{
    if (client->reusable && client->connected == client->server &&
        un_timer_left(client, &client->kept)) {
        char byte;
        int got = receive(client, &byte, 1);

        if (is_not_yet(got)) {
            return got == -UN_WANT_STEP ? UN_WANT_STEP : begin_sending(client);
        }
    }
    un_hang_up(client);
    client->connected = client->server;
    client->attempt.phase = UN_CONNECTING;
    un_timer_set(client, &client->call.timer, un_connect_ms(client));
    return UN_WANT_STEP;
}

/* Playing the body for the signature also checks it, so bad input never opens a connection. */
static un_cause step_sign(un_client *client)
{
    un_attempt *attempt = &client->attempt;
    un_cause cause = encode_more(client, false);

    if (attempt->timestamp) {
        br_hmac_update(&client->as.signing, client->config.work, attempt->end);
    }
    if (!client->encoder.member) {
        if (attempt->timestamp) {
            br_hmac_out(&client->as.signing, client->signature);
        }
        memset(&client->as, 0, sizeof client->as);
        attempt->body_size = attempt->body_encoded;
        attempt->body_encoded = 0;
        attempt->phase = UN_CHOOSING;
        un_encoder_rewind(client);
    }
    return cause;
}

static un_cause begin_signing(un_client *client)
{
    memset(&client->error, 0, sizeof client->error);
    un_encoder_rewind(client);
    client->attempt.phase = UN_SIGNING;

    un_cause cause = un_sign_begin(client);

    return cause ? cause : UN_WANT_STEP;
}

static un_cause step_pause(un_client *client)
{
    if (client->call.timer.span_ms) {
        client->wanted.timeout_ms = un_timer_left(client, &client->call.timer);
    }
    return client->wanted.timeout_ms ? UN_WANT_STEP : begin_signing(client);
}

static un_cause step_phase(un_client *client)
{
    switch (client->attempt.phase) {
    case UN_SIGNING:
        return step_sign(client);
    case UN_CHOOSING:
        return step_choose_connection(client);
    case UN_CONNECTING:
        return step_connect(client);
    case UN_SENDING:
        return step_send(client);
    case UN_RECEIVING:
        return step_receive(client);
    default:
        return step_pause(client);
    }
}

un_err un_exchange_step(un_client *client)
{
    un_cause cause = step_phase(client);

    /* Only a peer that keeps us waiting is late: the time may have gone on a slow sink. */
    if (cause == UN_WANT_STEP) {
        return UN_PENDING;
    }
    if (is_not_yet(-(int)cause)) {
        client->wanted.events = cause;
        client->wanted.timeout_ms = un_timer_left(client, &client->call.timer);
        if (client->wanted.timeout_ms) {
            return UN_PENDING;
        }
        cause =
            client->attempt.phase == UN_CONNECTING ? UN_CAUSE_CONNECT_TIMEOUT : UN_CAUSE_STALLED;
    }
    return un_settle(client, cause);
}

void un_exchange_drop(un_client *client)
{
    if (client->attempt.phase <= UN_SIGNING) {
        memset(&client->as, 0, sizeof client->as);
    }
    if (client->as.reply.text) {
        *client->as.reply.text = '\0'; /* half an id is worse than none */
    }
    if (!client->reusable) {
        un_hang_up(client);
    }
}
