/* One attempt at a request: sign, connect, send, receive. It ends in un_settle. */
#ifndef UN_API_EXCHANGE_H
#define UN_API_EXCHANGE_H

#include "api/endpoint.h"

enum {
    UN_PAUSING, /* until the call's timer expires */
    UN_SIGNING,
    UN_CHOOSING,
    UN_CONNECTING,
    UN_SENDING,
    UN_RECEIVING
};

/* A call's step, for as long as it is a request. A zeroed attempt is the start. */
un_err un_exchange_step(un_client *client);

/* Allow the peer the idle time from now, and `extra_ms` on top. */
void un_restart_idle_timer(un_client *client, uint32_t extra_ms);

/* Give up the attempt. The connection stays only if no request is under way on it. */
void un_exchange_drop(un_client *client);

/* Judge an attempt that ended with `cause`; then repeat it, or conclude the request. */
un_err un_settle(un_client *client, un_cause cause);

bool un_is_repeatable(const un_client *client);

/* True once the reply's status says that the request succeeded. */
static inline bool un_is_accepted(const un_client *client)
{
    return client->as.reply.http.status / 100 == 2;
}

#endif
