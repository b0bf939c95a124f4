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
bool un_give_text(const un_member *member, const void *value, size_t index, un_part *part);
bool un_give_required_text(const un_member *member, const void *value, size_t index, un_part *part);
bool un_give_source(const un_member *member, const void *value, size_t index, un_part *part);
bool un_give_required_source(const un_member *member, const void *value, size_t index,
                             un_part *part);
bool un_give_number(const un_member *member, const void *value, size_t index, un_part *part);
bool un_give_true(const un_member *member, const void *value, size_t index, un_part *part);
bool un_give_vcpu(const un_member *member, const void *value, size_t index, un_part *part);
bool un_give_network(const un_member *member, const void *value, size_t index, un_part *part);
bool un_give_os(const un_member *member, const void *value, size_t index, un_part *part);
bool un_give_files(const un_member *member, const void *value, size_t index, un_part *part);
bool un_give_variables(const un_member *member, const void *value, size_t index, un_part *part);

/* The count that goes with an array member. */
static inline size_t un_array_count(const un_member *member, const void *value)
{
    return *(const size_t *)(const void *)((const char *)value + member->extra);
}

#endif
