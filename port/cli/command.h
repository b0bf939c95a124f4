/* The tables from which parsing, checking and help all come. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include <stdbool.h>
#include <stdint.h>

#include "cli/exit.h"
#include "cli/options.h"

typedef struct cli_action cli_action;

/* A table ends with a zeroed row. */
struct cli_action {
    /* "--flag", whose value is the first operand; or words, as in "env set"; or "". */
    const char *selector;
    /* As help shows them. "[X]" may be left out, and "X..." repeated. */
    const char *operands;
    const char *help;
    /* Gives the exit status. */
    int (*run)(const cli_action *action);
    const void *data;       /* for `run` */
    const uint8_t *options; /* beyond the common ones; may be NULL */
    uint8_t required[2];    /* options among those; or OPT_NONE */
    char letter;            /* of the flag */
    bool is_default;        /* chosen when no other is; "" always is */
};

#define CLI_TAKES(...)           \
    .options = (const uint8_t[]) \
    {                            \
        __VA_ARGS__, OPT_NONE    \
    }

typedef struct {
    const char *name; /* "" for running code */
    const char *summary;
    const cli_action *actions;
    const char *examples; /* lines */
} cli_command;

/* Ends with NULL. The first is the one without a name. */
extern const cli_command *const cli_commands[];

bool cli_action_takes(const cli_action *action, cli_option_id option);
bool cli_command_takes(const cli_command *command, cli_option_id option);

/* The flag's name without its dashes, or NULL if the action is not chosen by a flag. */
const char *cli_action_flag(const cli_action *action);

/* "un service --info", for messages. The text lasts until the next call. `action` may be NULL. */
const char *cli_usage_name(const cli_command *command, const cli_action *action);

#endif
