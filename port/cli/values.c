/* Reads numbers and choices from the command line. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/arguments.h"
#include "cli/exit.h"

static const char *flag_of(cli_option_id option)
{
    static char flag[32];

    snprintf(flag, sizeof flag, "--%s", cli_options[option].name);
    return flag;
}

uint32_t cli_parse_number(const char *what, const char *text, uint32_t min, uint32_t max)
{
    char *end = NULL;
    unsigned long long number = strtoull(text, &end, 10);

    if (!isdigit((unsigned char)*text) || *end || number < min || number > max) {
        cli_die(CLI_USAGE, "%s must be a whole number from %u to %u, not '%.40s'", what, min, max,
                text);
    }
    return (uint32_t)number;
}

unsigned cli_parse_choice(const char *what, const char *text, const char *choices)
{
    const char *choice = choices;

    for (unsigned place = 1; *choice; place++) {
        size_t size = strcspn(choice, "|");

        if (strncasecmp(text, choice, size) == 0 && !text[size]) {
            return place;
        }
        choice += size + (choice[size] == '|');
    }
    cli_die(CLI_USAGE, "%s must be one of %s, not '%.40s'", what, choices, text);
}

uint32_t cli_number(cli_option_id option, uint32_t min, uint32_t max, uint32_t fallback)
{
    return cli_has(option) ? cli_parse_number(flag_of(option), cli_value(option), min, max)
                           : fallback;
}

unsigned cli_choice(cli_option_id option, const char *choices)
{
    /* A value that is sent as text must be spelled as the server knows it. */
    for (char *at = cli_value(option); at && *at; at++) {
        *at = (char)tolower((unsigned char)*at);
    }
    return cli_has(option) ? cli_parse_choice(flag_of(option), cli_value(option), choices) : 0;
}

char *cli_next_item(char **list)
{
    char *item = strsep(list, ", ");

    while (item && !*item) {
        item = strsep(list, ", ");
    }
    return item;
}

void cli_exclusive(cli_option_id one, cli_option_id other)
{
    if (cli_has(one) && cli_has(other)) {
        cli_die(CLI_USAGE, "--%s and --%s cannot be used together", cli_options[one].name,
                cli_options[other].name);
    }
}

cli_option_id cli_one_of(cli_option_id first, cli_option_id last)
{
    cli_option_id chosen = OPT_NONE;

    for (cli_option_id option = first; option <= last; option++) {
        cli_exclusive(chosen, option);
        chosen = cli_has(option) ? option : chosen;
    }
    return chosen;
}
