/* What the endpoints of sessions, services, snapshots and images share. */
#ifndef UN_API_RESOURCE_H
#define UN_API_RESOURCE_H

#include <un/resource.h>

#include "api/call.h"
#include "api/decoder.h"
#include "api/encoder.h"

UN_GIVER(un_give_bool);            /* false too */
UN_GIVER(un_give_required_number); /* from 1 */
UN_GIVER(un_give_limit);           /* 0 is `extra`, and UN_UNLIMITED is the server's 0 */
UN_GIVER(un_give_kind);            /* required */
UN_GIVER(un_give_ports);
UN_GIVER(un_give_texts);

UN_TAKER(un_take_changing_stream); /* as un_take_stream, but a repeat may differ */
UN_TAKER(un_take_ports);
UN_TAKER(un_take_joined); /* char[]: an array of strings, parted by commas */

extern const un_member un_no_members[];
extern const un_member un_kept_vcpu[];
extern const un_field un_name_fields[];
extern const un_field un_service_fields[];

/* For a request that may need a one-time code. */
extern const un_hooks un_guarded_hooks;
void un_put_code(un_client *client, un_writer *head);
un_err un_conclude_guarded(un_client *client);

/* For a request that makes something, whose record begins with the new id. */
un_err un_conclude_creation(un_client *client);

/* Begin a call that runs a command, and follows it if the reply is a job. */
un_err un_begin_command(un_client *client, const un_endpoint *endpoint, const char *id,
                        const un_command *command, un_result *result);

/* Begin a call with kept arguments, whose reply has one text for `sink`. */
un_err un_begin_text(un_client *client, const un_endpoint *endpoint, const char *id, un_kept kept,
                     un_sink sink);

/* The designators of an endpoint, by its shape. */
#define UN_POSTS(route, members) .method = UN_POST, .path = (route), .request = (members)
#define UN_DELETES(route) .method = UN_DELETE, .path = (route)
#define UN_SLOW .reply_s = 270 /* it starts, stops or copies a container */
#define UN_GUARDED .hooks = (&un_guarded_hooks), .conclude = un_conclude_guarded
#define UN_GIVES(fields, type) .reply = (fields), .record_size = sizeof(type)
#define UN_CREATES(fields, type) \
    UN_GIVES(fields, type), UN_SLOW, .flags = UN_REPLY_MATTERS, .conclude = un_conclude_creation

/* Define the function of an endpoint that takes an id and gives nothing. */
#define UN_ACTION(function, ...)                             \
    un_err function(un_client *client, const char *id)       \
    {                                                        \
        static const un_endpoint endpoint = { __VA_ARGS__ }; \
        return un_begin(client, &endpoint, id, NULL, NULL);  \
    }

#endif
