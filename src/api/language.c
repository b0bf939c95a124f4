#include <un/language.h>

#include "api/call.h"
#include "api/decoder.h"

un_err un_language_list(un_client *client, un_language *item, un_each each, void *context)
{
    static const un_field fields[] = { UN_ROW("languages", un_take_list, 0), { 0 } };
    static const un_field item_fields[] = {
        UN_FIELD("", un_take_id, un_language, name),
        UN_FIELD("name", un_take_id, un_language, name),
        { 0 },
    };
    static const un_listing list = { { "/languages", .flags = UN_KEYS_OPTIONAL, .reply = fields },
                                     item_fields,
                                     sizeof *item };

    return un_begin_list(client, &list, NULL, item, each, context);
}
