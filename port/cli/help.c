#include "cli/help.h"

#include <stdio.h>
#include <string.h>

#include "cli/console.h"

enum {
    LEFT_WIDTH = 28
};

static void print_row(char letter, const char *dashes, const char *name, const char *value,
                      const char *help)
{
    char left[96];
    const char short_form[] = { '-', letter, ',', ' ', '\0' };

    snprintf(left, sizeof left, "%s%s%s%s%s", letter ? short_form : "", dashes, name,
             *name && *value ? " " : "", value);
    if (strlen(left) > LEFT_WIDTH) {
        cli_print_line("  %s", left);
        left[0] = '\0';
    }
    cli_print_line("  %-*s %s", LEFT_WIDTH, left, help);
}

static void print_options(const char *title, const cli_command *command, cli_option_id first,
                          cli_option_id last)
{
    for (cli_option_id id = first; id <= last; id++) {
        const cli_option *option = &cli_options[id];

        if (cli_command_takes(command, id)) {
            cli_put(CLI_STDOUT, title);
            title = "";
            print_row(option->letter, "--", option->name, option->value, option->help);
        }
    }
}

static void print_actions(const cli_command *command)
{
    cli_put(CLI_STDOUT, "\nActions:\n");
    for (const cli_action *action = command->actions; action->run; action++) {
        bool bare = !*action->selector && !*action->operands;

        print_row(action->letter, "", bare ? "(none)" : action->selector, action->operands,
                  action->help);
    }
}

void cli_print_help(const cli_command *command)
{
    bool several = command->actions[1].run || *command->actions->selector;

    cli_print_line("%s.", command->summary);
    cli_put(CLI_STDOUT, "\n");
    if (!*command->name) {
        cli_put(CLI_STDOUT, "Usage: un [options] FILE\n"
                            "       un [options] -s LANG CODE\n"
                            "       un COMMAND [options]    (each has its own --help)\n"
                            "\nCommands:\n");
        for (const cli_command *const *at = cli_commands + 1; *at; at++) {
            print_row(0, "", (*at)->name, "", (*at)->summary);
        }
    } else {
        const char *rest = several ? "ACTION" : command->actions->operands;

        cli_print_line("Usage: un %s [options]%s%s", command->name, *rest ? " " : "", rest);
    }
    if (several) {
        print_actions(command);
    }
    print_options("\nOptions:\n", command, CLI_LAST_COMMON_OPTION + 1, OPT_COUNT - 1);
    print_options("\nCommon options:\n", command, OPT_NONE + 1, CLI_LAST_COMMON_OPTION);
    cli_put(CLI_STDOUT, "\nExamples:\n");
    for (const char *line = command->examples; *line; line += strcspn(line, "\n") + 1) {
        cli_print_line("  %.*s", (int)strcspn(line, "\n"), line);
    }
}
