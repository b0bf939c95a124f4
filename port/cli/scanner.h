/* getopt_long, set up from a command's table. */
#ifndef CLI_SCANNER_H
#define CLI_SCANNER_H

#include "cli/command.h"

typedef enum {
    CLI_WORD_END,
    CLI_WORD_OPERAND,
    CLI_WORD_OPTION,
    CLI_WORD_ACTION,
    CLI_WORD_UNKNOWN,
    CLI_WORD_NO_VALUE,
    CLI_WORD_EXTRA_VALUE
} cli_word_kind;

typedef struct {
    cli_word_kind kind;
    cli_option_id option;
    const cli_action *action;
    char *value;    /* or the operand */
    char typed[48]; /* the option's name as it was typed, without any value */
} cli_word;

/* Options of other commands are known too, so that their values are not taken for operands. */
void cli_scan_begin(const cli_command *command, int argc, char **argv);
cli_word cli_scan(void);

#endif
