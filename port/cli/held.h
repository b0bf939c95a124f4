/* A text that must wait for what follows it. A short one costs no system call. */
#ifndef CLI_HELD_H
#define CLI_HELD_H

#include "cli/spool.h"

/* Zero it to begin. */
typedef struct {
    size_t size; /* of all of it */
    cli_spool long_text;
    char short_text[16384];
} cli_held;

/* A sink's `write`, whose context is a cli_held. */
bool cli_hold(void *held, const void *data, size_t size);

/* Give it to the sink, in pieces that cut no UTF-8 character. */
void cli_held_play(cli_held *held, un_sink sink);

/* Write it as a JSON string. */
void cli_held_json(cli_held *held);

void cli_held_clear(cli_held *held);

#endif
