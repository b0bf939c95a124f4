/* Plays a request's body from its description, as often as asked, the same each time. */
#ifndef UN_API_ENCODER_H
#define UN_API_ENCODER_H

#include "api/endpoint.h"

void un_encoder_rewind(un_client *client);

/* Append the next bytes, maybe none if little room is left. After the last, the encoder's member is
 * NULL; on a failure, it is the one at fault. The rest of the writer's room is used as scratch. */
un_cause un_encode(un_client *client, un_writer *out);

/* The kinds of member, by the type of their value. A zero, false or NULL is left out. */
#define UN_GIVER(name) bool name(un_part *part, const void *value, const un_member *member)

UN_GIVER(un_give_text);
UN_GIVER(un_give_required_text);
UN_GIVER(un_give_source);
UN_GIVER(un_give_required_source);
UN_GIVER(un_give_number);
UN_GIVER(un_give_true);
UN_GIVER(un_give_vcpu);
UN_GIVER(un_give_network);
UN_GIVER(un_give_os);
UN_GIVER(un_give_files);
UN_GIVER(un_give_variables);

/* For givers. A NULL text is not allowed; `words`, each ended by a NUL, are what the choices from
 * 1 on are called. */
bool un_part_string(un_part *part, const char *text);
bool un_part_number(un_part *part, size_t number);
bool un_part_choice(un_part *part, unsigned choice, const char *words);

/* For a value of several parts: true if this is one of them, and is yet to be filled in. Else it is
 * the `closing` JSON; or nothing, if there are no parts. */
bool un_part_is_among(un_part *part, size_t parts, const char *closing);

/* The count that goes with an array member. */
static inline size_t un_array_count(const un_member *member, const void *value)
{
    return *(const size_t *)(const void *)((const char *)value + member->extra);
}

#endif
