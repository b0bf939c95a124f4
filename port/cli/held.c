#include "cli/held.h"

#include <string.h>

#include "cli/json_out.h"

bool cli_hold(void *held, const void *data, size_t size)
{
    cli_held *self = held;
    size_t before = self->size;

    self->size += size;
    if (self->size <= sizeof self->short_text) {
        memcpy(self->short_text + before, data, size);
        return true;
    }
    return (before > sizeof self->short_text ||
            cli_spool_write(&self->long_text, self->short_text, before)) &&
           cli_spool_write(&self->long_text, data, size);
}

void cli_held_play(cli_held *held, un_sink sink)
{
    if (held->size <= sizeof held->short_text) {
        sink.write(sink.context, held->short_text, held->size);
    } else {
        cli_spool_play(&held->long_text, 0, held->size, sink);
    }
}

static bool add_to_json(void *context, const void *data, size_t size)
{
    (void)context;
    cli_json_add_to_string(data, size);
    return true;
}

void cli_held_json(cli_held *held)
{
    cli_json_begin_string();
    cli_held_play(held, (un_sink){ add_to_json, NULL });
    cli_json_end_string();
}

void cli_held_clear(cli_held *held)
{
    held->size = 0;
    cli_spool_clear(&held->long_text);
}
