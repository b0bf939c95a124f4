/* The command line, once it is known to make sense. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include <stddef.h>

#include "cli/command.h"

/* Choose the command and its action, or exit with what is wrong. The secret key is wiped from
 * argv. The action is NULL under --help or --version. */
const cli_action *cli_parse(int argc, char **argv);

const cli_command *cli_chosen_command(void);

bool cli_has(cli_option_id option);

/* The value given, or NULL. It may be written to. */
char *cli_value(cli_option_id option);

/* Each value in turn, from a *cursor of 0, then NULL. */
char *cli_next_value(cli_option_id option, size_t *cursor);

size_t cli_operand_count(void);

/* NULL past the last. */
char *cli_operand(size_t index);

/* These exit on a bad value; `what` names it in the message. */
uint32_t cli_parse_number(const char *what, const char *text, uint32_t min, uint32_t max);

/* The place of `text` among `choices`, as in "linux|freebsd", in any case and counted from 1. */
unsigned cli_parse_choice(const char *what, const char *text, const char *choices);

/* The same for an option's value: `fallback`, or the choice 0, if it was not given. */
uint32_t cli_number(cli_option_id option, uint32_t min, uint32_t max, uint32_t fallback);
unsigned cli_choice(cli_option_id option, const char *choices);

/* Cut the next item off a list whose items commas or spaces part. NULL at the end, or if *list is.
 */
char *cli_next_item(char **list);

/* Exit if both were given. */
void cli_exclusive(cli_option_id one, cli_option_id other);

/* The one that was given of the options from `first` to `last`, or OPT_NONE. Exits on two. */
cli_option_id cli_one_of(cli_option_id first, cli_option_id last);

#endif
