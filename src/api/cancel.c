/* Ends a call early. No endpoint refers to this, so a program that never cancels links none of it.
 */
#include "api/call.h"
#include "api/exchange.h"
#include "api/result.h"

enum {
    WIND_DOWN_MS = 10000
};

static un_err conclude_stop(un_client *client)
{
    un_result *result = client->call.record;
    bool agreed = client->error.kind == UN_OK;

    result->state = agreed ? UN_JOB_CANCELLED : UN_JOB_UNKNOWN;
    client->error.may_have_run = true;
    return un_end_with(client, agreed ? UN_CAUSE_JOB_CANCELLED : UN_CAUSE_CANCELLED);
}

static un_err ask_to_stop(un_client *client)
{
    static const un_endpoint stop = {
        .method = UN_DELETE,
        .path = "/jobs/*",
        .conclude = conclude_stop,
    };

    return un_follow(client, &stop, 0);
}

/* Where the receipt would lead to a poll, it leads to the request to stop. */
static un_err conclude_receipt(un_client *client)
{
    if (client->error.kind != UN_OK) {
        return un_end_with(client, UN_CAUSE_CANCELLED);
    }

    un_err outcome = un_conclude_job(client);

    return outcome == UN_PENDING ? ask_to_stop(client) : outcome;
}

/* Let the call go on for a while. */
static un_err wind_down(un_client *client)
{
    client->call.cancelling = true;
    client->call.polling.patience.span_ms = 0;
    un_timer_set(client, &client->call.deadline, WIND_DOWN_MS);
    return UN_PENDING;
}

un_err un_cancel(un_client *client)
{
    un_call *call = &client->call;

    if (!client->step || call->cancelling) {
        return client->step ? UN_PENDING : client->error.kind;
    }
    if (call->cancel) {
        return call->cancel(client);
    }
    if (call->polling.interval_ms) {
        (void)wind_down(client);
        un_exchange_drop(client);
        return ask_to_stop(client);
    }

    unsigned flags = client->attempt.sent ? client->request.endpoint->flags : 0;

    /* Without the receipt's id, the job would run on. */
    if (flags & UN_ANSWERS_AT_ONCE) {
        client->request.conclude = conclude_receipt;
    }
    client->request.last_try = true;
    return flags & (UN_ANSWERS_AT_ONCE | UN_REPLY_MATTERS) ? wind_down(client)
                                                           : un_abandon(client, UN_CAUSE_CANCELLED);
}
