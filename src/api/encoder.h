/* Plays a request's body from its description, as often as asked, the same each time. */
#ifndef UN_API_ENCODER_H
#define UN_API_ENCODER_H

#include "api/endpoint.h"

void un_encoder_rewind(un_encoder *encoder, const un_endpoint *endpoint);

/* Append the next bytes, maybe none if little room is left. encoder->done tells of the last. The
 * rest of the writer's room is used as scratch. On a failure, encoder->member is the one at fault.
 */
un_cause un_encode(un_encoder *encoder, const un_endpoint *endpoint, const void *arguments,
                   un_writer *out);

/* The kinds of member, by the type of their value. A zero, false or NULL is left out. */
#define UN_GIVER(name) \
    bool name(const un_member *member, const void *value, size_t index, un_part *part)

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
bool un_part_string(un_part *part, const char *before, const char *text);
bool un_part_literal(un_part *part, const char *json);
bool un_part_number(un_part *part, const char *before, size_t number);
bool un_part_choice(un_part *part, size_t index, unsigned choice, const char *words);

/* The count that goes with an array member. */
static inline size_t un_array_count(const un_member *member, const void *value)
{
    return *(const size_t *)(const void *)((const char *)value + member->extra);
}

#endif
