/* One attempt at a request: sign, connect, send, receive. It ends in un_settle. */
#ifndef UN_API_EXCHANGE_H
#define UN_API_EXCHANGE_H

#include "api/endpoint.h"

un_err un_exchange_begin(un_client *client);

/* Give up the attempt. The connection stays only if no request is under way on it. */
void un_exchange_drop(un_client *client);

/* Judge an attempt that ended with `cause`; then repeat it, or conclude the request. */
un_err un_settle(un_client *client, un_cause cause);

bool un_is_repeatable(const un_client *client);

/* True of a failure that another try may not meet. */
bool un_is_transient(const un_error *error);

/* True once the reply's status says that the request succeeded. */
bool un_is_accepted(const un_client *client);

#endif
