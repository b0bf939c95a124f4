#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "reference.h"

/* Roff would set these characters in forms that no shell accepts, or take them for requests. */
static void put_char(char c)
{
    static const char special[] = "-\\'\"`^~.";
    static const char *const escapes[] = { "\\-",   "\\e",   "\\(aq", "\\(dq",
                                           "\\(ga", "\\(ha", "\\(ti", "\\&." };
    const char *found = strchr(special, c);

    if (found) {
        fputs(escapes[found - special], stdout);
    } else {
        putchar(c);
    }
}

static void put(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    while (*text) {
        put_char(*text++);
    }
    fputs(after, stdout);
}

static void put_value(const char *value)
{
    if (*value) {
        put(" \\fI", value, "\\fR");
    }
}

static void print_options(const cli_command *command, cli_option_id first, cli_option_id last)
{
    for (cli_option_id id = first; id <= last; id++) {
        const cli_option *option = &cli_options[id];

        if (cli_command_takes(command, id)) {
            puts(".TP");
            if (option->letter) {
                printf("\\fB\\-%c\\fR, ", option->letter);
            }
            put("\\fB\\-\\-", option->name, "\\fR");
            put_value(option->value);
            put("\n", option->help, ".\n");
        }
    }
}

static void print_option_names(const cli_action *action)
{
    const char *before = ".br\nTakes \\fB\\-\\-";

    for (const uint8_t *id = action->options; id && *id; id++) {
        bool required = memchr(action->required, *id, sizeof action->required);

        put(before, cli_options[*id].name, required ? "\\fR (required)" : "\\fR");
        before = ", \\fB\\-\\-";
    }
    fputs(action->options ? ".\n" : "", stdout);
}

static void print_action(const cli_command *command, const cli_action *action)
{
    put(".TP\n\\fB", cli_usage_name(command, action), "\\fR");
    if (action->letter) {
        printf(" (\\fB\\-%c\\fR)", action->letter);
    }
    put_value(action->operands);
    put("\n", action->help, ".\n");
    if (command->actions[1].run) {
        print_option_names(action);
    }
}

static void print_command(const cli_command *command)
{
    put(".SS \"", cli_usage_name(command, NULL), "\"\n");
    put("", command->summary, ".\n");
    for (const cli_action *action = command->actions; action->run; action++) {
        print_action(command, action);
    }
    print_options(command, CLI_LAST_COMMON_OPTION + 1, OPT_COUNT - 1);
    put(".PP\nExamples:\n.RS\n.nf\n", command->examples, ".fi\n.RE\n");
}

void print_manual(void)
{
    puts(".SH \"COMMON OPTIONS\"");
    print_options(cli_commands[0], OPT_NONE + 1, CLI_LAST_COMMON_OPTION);
    puts(".SH COMMANDS");
    for (const cli_command *const *at = cli_commands; *at; at++) {
        print_command(*at);
    }
}
