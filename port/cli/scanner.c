#include "cli/scanner.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

enum {
    ACTIONS_MAX = 48,
    CODE_OPERAND = 1,
    CODE_OPTION = 256,
    CODE_ACTION = 512
};

static struct {
    const cli_command *command;
    int argc;
    char **argv;
    bool only_operands;
    size_t count;
    struct option names[OPT_COUNT + ACTIONS_MAX];
    char letters[128];
    short code_of_letter[128];
} scanner;

/* The first to claim a name or a letter keeps it. */
static void claim(const char *name, char letter, bool has_value, int code)
{
    size_t known = 0;

    while (known < scanner.count && strcmp(scanner.names[known].name, name) != 0) {
        known++;
    }
    if (known == scanner.count) {
        scanner.names[scanner.count++] = (struct option){ name, has_value, NULL, code };
    }
    if (letter && !scanner.code_of_letter[(int)letter]) {
        char *end = strchr(scanner.letters, '\0');

        end[0] = letter;
        end[1] = has_value ? ':' : '\0';
        scanner.code_of_letter[(int)letter] = (short)code;
    }
}

static void claim_options(bool only_own)
{
    for (cli_option_id id = OPT_NONE + 1; id < OPT_COUNT; id++) {
        const cli_option *option = &cli_options[id];

        if (!only_own || cli_command_takes(scanner.command, id)) {
            claim(option->name, option->letter, *option->value, CODE_OPTION + (int)id);
        }
    }
}

void cli_scan_begin(const cli_command *command, int argc, char **argv)
{
    memset(&scanner, 0, sizeof scanner);
    scanner.command = command;
    scanner.argc = argc;
    scanner.argv = argv;
    memcpy(scanner.letters, "-:", 2); /* operands in order; a missing value as ':' */
    for (int i = 0; i < ACTIONS_MAX && command->actions[i].run; i++) {
        const cli_action *action = &command->actions[i];

        if (cli_action_flag(action)) {
            claim(cli_action_flag(action), action->letter,
                  *action->operands && *action->operands != '[', CODE_ACTION + i);
        }
    }
    claim_options(true);
    claim_options(false);
    optind = 0;
    opterr = 0;
}

/* Code such as "-- a comment" is no option: no option's name holds white space. */
static bool is_code(const char *text)
{
    return strncmp(text, "--", 2) == 0 && strcspn(text, " \t\n") < strcspn(text, "=");
}

static cli_word_kind classify_long(const char *text, int code, int index, cli_word *word)
{
    size_t size = strcspn(text, "=");

    snprintf(word->typed, sizeof word->typed, "%.*s", (int)size, text);
    if (code == '?') {
        return optopt ? CLI_WORD_EXTRA_VALUE : CLI_WORD_UNKNOWN;
    }
    /* An abbreviation would change its meaning with the next option that we add. */
    if (code != ':' && strlen(scanner.names[index].name) != size - 2) {
        return CLI_WORD_UNKNOWN;
    }
    return CLI_WORD_OPTION;
}

cli_word cli_scan(void)
{
    cli_word word = { CLI_WORD_OPERAND };
    char *text = scanner.argv[optind ? optind : scanner.argc > 0];
    int index = 0;
    int code = scanner.only_operands ? -1
                                     : getopt_long(scanner.argc, scanner.argv, scanner.letters,
                                                   scanner.names, &index);

    if (code == -1 || !text) {
        scanner.only_operands = true;
        word.value = optind < scanner.argc ? scanner.argv[optind++] : NULL;
        word.kind = word.value ? CLI_WORD_OPERAND : CLI_WORD_END;
        return word;
    }
    if (code == CODE_OPERAND || (code == '?' && is_code(text))) {
        word.value = text;
        return word;
    }
    if (text[1] == '-') {
        word.kind = classify_long(text, code, index, &word);
    } else {
        bool failed = code == '?' || code == ':';

        snprintf(word.typed, sizeof word.typed, "-%c", failed ? optopt : code);
        word.kind = code == '?' ? CLI_WORD_UNKNOWN : CLI_WORD_OPTION;
        code = failed ? code : scanner.code_of_letter[code];
    }
    if (code == ':') {
        word.kind = CLI_WORD_NO_VALUE;
    } else if (word.kind == CLI_WORD_OPTION && code >= CODE_ACTION) {
        word.kind = CLI_WORD_ACTION;
        word.action = &scanner.command->actions[code - CODE_ACTION];
    } else if (word.kind == CLI_WORD_OPTION) {
        word.option = (cli_option_id)(code - CODE_OPTION);
    }
    word.value = optarg;
    optarg = NULL;
    return word;
}
