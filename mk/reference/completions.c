#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "reference.h"

enum {
    TEXT_SIZE = 1024
};

/* The tests compare these with the choices that `un` names when it refuses a value. */
static const char *const choices[OPT_COUNT] = {
    [OPT_NETWORK] = "=zerotrust semitrusted",
    [OPT_OS] = "=linux freebsd",
    [OPT_CLONE_TYPE] = "=session service",
    [OPT_SOURCE_TYPE] = "=service snapshot",
    [OPT_LEVEL] = "=debug info notice warning err crit alert emerg",
};

/* Quoted in the one way that bash, zsh and fish all read alike. */
static void print_row(const char *context, const char *word, const char *next, const char *value,
                      const char *help)
{
    printf("    '%s|%s|%s|%s|", context, word, next, value);
    for (; *help; help++) {
        printf(strchr("'\\", *help) ? "'\\%c'" : "%c", *help);
    }
    puts("' \\");
}

static void print_flag(const char *context, const char *name, char letter, const char *next,
                       const char *value, const char *help)
{
    char word[TEXT_SIZE];

    snprintf(word, sizeof word, "--%s", name);
    print_row(context, word, next, value, help);
    if (letter) {
        print_row(context, (const char[]){ '-', letter, '\0' }, next, value, help);
    }
}

/* From what help calls a value, as in "DIR" or "[FILE]". */
static const char *kind_of(const char *name)
{
    if (strstr(name, "FILE") || strstr(name, "PATH") || strcmp(name, "FROM") == 0 ||
        strcmp(name, "TO") == 0) {
        return "file";
    }
    if (strcmp(name, "DIR") == 0) {
        return "directory";
    }
    if (strcmp(name, "LANG") == 0) {
        return language_choices();
    }
    return *name ? "text" : "";
}

static void print_option(const char *context, cli_option_id id)
{
    const cli_option *option = &cli_options[id];

    print_flag(context, option->name, option->letter, "",
               choices[id] ? choices[id] : kind_of(option->value), option->help);
}

static void print_operands(const char *context, const char *operands)
{
    char names[TEXT_SIZE];
    int place = 0;

    snprintf(names, sizeof names, "%s", operands);
    for (const char *name = strtok(names, " "); name; name = strtok(NULL, " ")) {
        char word[16];

        snprintf(word, sizeof word, "#%d", ++place);
        print_row(context, strstr(name, "...") ? "#*" : word, "", kind_of(name), name);
    }
}

static bool is_first_to_start_so(const cli_command *command, const cli_action *action, size_t size)
{
    const cli_action *first = command->actions;

    while (strncmp(first->selector, action->selector, size) != 0) {
        first++;
    }
    return first == action;
}

/* The way to an action that words choose, as "env set" is: a row for each word. */
static void print_words(const cli_command *command, const cli_action *action, const char *start)
{
    char context[TEXT_SIZE];
    char next[TEXT_SIZE];

    snprintf(next, sizeof next, "%s", start);
    for (const char *word = action->selector; *word; word += strspn(word, " ")) {
        size_t size = strcspn(word, " ");
        size_t known = strlen(next);

        memcpy(context, next, sizeof context);
        snprintf(next + known, sizeof next - known, " %.*s", (int)size, word);
        word += size;
        if (!*word ||
            is_first_to_start_so(command, action, (size_t)(word - action->selector) + 1)) {
            print_row(context, next + known + 1, next, "", *word ? "" : action->help);
        }
    }
}

static void print_action(const cli_command *command, const cli_action *action, const char *context)
{
    const char *next = cli_usage_name(command, action);

    if (cli_action_flag(action)) {
        print_flag(context, cli_action_flag(action), action->letter, next, "", action->help);
    } else {
        print_words(command, action, context);
    }
    print_operands(next, action->operands);
    for (const uint8_t *id = action->options; *action->selector && id && *id; id++) {
        print_option(next, *id);
    }
}

static void print_command(const cli_command *command)
{
    char context[TEXT_SIZE];

    snprintf(context, sizeof context, "%s", cli_usage_name(command, NULL));
    if (*command->name) {
        print_row("un", command->name, context, "", command->summary);
    }
    for (cli_option_id id = CLI_LAST_COMMON_OPTION + 1; id < OPT_COUNT; id++) {
        if (cli_command_takes(command, id)) {
            print_option(context, id);
        }
    }
    for (const cli_action *action = command->actions; action->run; action++) {
        print_action(command, action, context);
    }
}

void print_completions(void)
{
    for (cli_option_id id = OPT_NONE + 1; id <= CLI_LAST_COMMON_OPTION; id++) {
        print_option("*", id);
    }
    for (const cli_command *const *at = cli_commands; *at; at++) {
        print_command(*at);
    }
}
