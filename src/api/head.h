/* A request's signature and head. */
#ifndef UN_API_HEAD_H
#define UN_API_HEAD_H

#include "api/endpoint.h"

/* Check the server and the keys, take the time, and begin the signature: the body comes next. */
un_cause un_sign_begin(un_client *client);

/* Write the head of the signed request. */
void un_put_head(un_client *client, un_writer *head);

#endif
