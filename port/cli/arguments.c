#include "cli/arguments.h"

#include <string.h>

#include "cli/exit.h"
#include "cli/message.h"
#include "cli/scanner.h"

enum {
    OPTIONS_MAX = 4096,
    OPERANDS_MAX = 16384,
    QUOTED_MAX = 60
};

static struct {
    const cli_command *command;
    const cli_action *action;
    size_t option_count, operand_count, first_operand;
    char *last[OPT_COUNT];
    char secret_key[256];
    uint8_t options[OPTIONS_MAX];
    char *values[OPTIONS_MAX];
    char *operands[OPERANDS_MAX];
} given;

/* The first operand as `command` would read the line; NULL if it could not get that far, or if
 * -s makes the operand code. */
static const char *first_operand(const cli_command *command, int argc, char **argv)
{
    cli_word word;

    cli_scan_begin(command, argc, argv);
    do {
        word = cli_scan();
    } while ((word.kind == CLI_WORD_OPTION && word.option != OPT_INLINE) ||
             word.kind == CLI_WORD_ACTION);
    return word.kind == CLI_WORD_OPERAND ? word.value : NULL;
}

/* Options may stand before the command's name, and which of them take a value depends on it. */
static const cli_command *find_command(int argc, char **argv)
{
    const char *first = first_operand(cli_commands[0], argc, argv);

    for (const cli_command *const *at = cli_commands + 1; *at; at++) {
        if (!first || strcmp(first, (*at)->name) == 0) {
            const char *name = first_operand(*at, argc, argv);

            if (name && strcmp(name, (*at)->name) == 0) {
                return *at;
            }
        }
    }
    return cli_commands[0];
}

static void insert_operand(size_t index, char *text)
{
    if (given.operand_count == OPERANDS_MAX) {
        cli_die(CLI_USAGE, "too many arguments; the limit is %d", OPERANDS_MAX);
    }
    memmove(&given.operands[index + 1], &given.operands[index],
            (given.operand_count++ - index) * sizeof text);
    given.operands[index] = text;
}

/* Other users can read a process's arguments. */
static char *move_secret(char *argument)
{
    size_t size = strlen(argument);

    if (size >= sizeof given.secret_key) {
        cli_die(CLI_USAGE, "--secret-key is too long to be a key");
    }
    memcpy(given.secret_key, argument, size + 1);
    memset(argument, '*', size);
    cli_hide_secret(given.secret_key);
    return given.secret_key;
}

static void add_option(const cli_word *word)
{
    static char no_value[1];
    char *value = word->value ? word->value : no_value;

    if (given.option_count == OPTIONS_MAX) {
        cli_die(CLI_USAGE, "too many options; the limit is %d", OPTIONS_MAX);
    }
    value = word->option == OPT_SECRET_KEY ? move_secret(value) : value;
    given.last[word->option] = given.values[given.option_count] = value;
    given.options[given.option_count++] = (uint8_t)word->option;
}

static void choose(const cli_action *action)
{
    if (given.action == action && !strstr(action->operands, "...")) {
        cli_die(CLI_USAGE, "%s is given twice", action->selector);
    }
    if (given.action && given.action != action) {
        cli_die(CLI_USAGE, "%s and %s are two actions; give one at a time", given.action->selector,
                action->selector);
    }
    given.action = action;
}

static void read_words(int argc, char **argv)
{
    const char *name = cli_usage_name(given.command, NULL);
    bool named = !*given.command->name;
    size_t flag_operands = 0;

    cli_scan_begin(given.command, argc, argv);
    for (cli_word word = cli_scan(); word.kind != CLI_WORD_END; word = cli_scan()) {
        if (word.kind == CLI_WORD_OPTION) {
            add_option(&word);
        } else if (word.kind == CLI_WORD_ACTION) {
            choose(word.action);
            if (word.value) {
                insert_operand(flag_operands++, word.value);
            }
        } else if (word.kind == CLI_WORD_OPERAND) {
            if (named) {
                insert_operand(given.operand_count, word.value);
            }
            named = true;
        } else {
            cli_die(CLI_USAGE, "%s %s; see '%s --help'",
                    word.kind == CLI_WORD_UNKNOWN ? "unknown option" : word.typed,
                    word.kind == CLI_WORD_UNKNOWN    ? word.typed
                    : word.kind == CLI_WORD_NO_VALUE ? "needs a value"
                                                     : "takes no value",
                    name);
        }
    }
}

/* How many operands the selector's words take up; 0 if they do not begin with them. */
static size_t match_words(const char *selector)
{
    size_t count = 0;

    while (*selector && *selector != '-') {
        size_t size = strcspn(selector, " ");
        const char *operand = cli_operand(count++);

        if (!operand || strncmp(operand, selector, size) != 0 || operand[size]) {
            return 0;
        }
        selector += size + (selector[size] == ' ');
    }
    return count;
}

static void settle_action(void)
{
    const cli_action *fallback = NULL;

    for (const cli_action *action = given.command->actions; action->run; action++) {
        size_t words = given.first_operand ? 0 : match_words(action->selector);

        if (words) {
            choose(action);
            given.first_operand = words;
        }
        fallback = action->is_default || !*action->selector ? action : fallback;
    }
    if (!given.action && fallback && (*fallback->operands || !cli_operand(0))) {
        given.action = fallback;
    }
    if (!given.action) {
        const char *name = cli_usage_name(given.command, NULL);

        if (cli_operand(0)) {
            cli_die(CLI_USAGE, "'%s' has no action '%.*s%s'; see '%s --help'", name, QUOTED_MAX,
                    cli_operand(0), cli_operand(1) ? " ..." : "", name);
        }
        cli_die(CLI_USAGE, "'%s' needs an action; see '%s --help'", name, name);
    }
}

static void check_operands(const char *name, const char *operands)
{
    size_t min = 0;
    size_t max = 0;

    for (const char *at = operands; *at; at += strspn(at, " ")) {
        min += *at != '[';
        max++;
        at += strcspn(at, " ");
    }
    if (cli_operand_count() > max && !strstr(operands, "...")) {
        cli_die(CLI_USAGE, "unexpected argument '%.*s'; the form is: %s%s%s%s", QUOTED_MAX,
                cli_operand(max), name, *operands ? " " : "", operands,
                *given.command->name ? "" : " (send other files with -f)");
    }
    if (cli_operand_count() < min) {
        cli_die(CLI_USAGE, "an argument is missing; the form is: %s %s (see --help)", name,
                operands);
    }
}

/* Of two values for one option, one would be ignored. */
static void check_repeats(void)
{
    static const uint8_t repeatable[] = { CLI_REPEATABLE_OPTIONS, OPT_NONE };

    for (size_t i = 0; i < given.option_count; i++) {
        uint8_t option = given.options[i];

        if (strcmp(given.values[i], given.last[option]) != 0 &&
            !strchr((const char *)repeatable, option)) {
            cli_die(CLI_USAGE, "--%s is given twice, with different values",
                    cli_options[option].name);
        }
    }
}

static void check_action(const cli_action *action)
{
    const char *name = cli_usage_name(given.command, action);

    for (size_t i = 0; i < given.option_count; i++) {
        if (!cli_action_takes(action, given.options[i])) {
            cli_die(CLI_USAGE, "--%s does not apply to '%s'", cli_options[given.options[i]].name,
                    name);
        }
    }
    check_repeats();
    check_operands(name, action->operands);
    for (size_t i = 0; i < CLI_COUNT(action->required) && action->required[i]; i++) {
        const cli_option *option = &cli_options[action->required[i]];

        if (!cli_has(action->required[i])) {
            cli_die(CLI_USAGE, "'%s' needs --%s %s (see --help)", name, option->name,
                    option->value);
        }
    }
}

const cli_action *cli_parse(int argc, char **argv)
{
    given.command = find_command(argc, argv);
    read_words(argc, argv);
    if (cli_has(OPT_HELP) || cli_has(OPT_VERSION)) {
        return NULL;
    }
    settle_action();
    check_action(given.action);
    return given.action;
}

const cli_command *cli_chosen_command(void)
{
    return given.command;
}

bool cli_has(cli_option_id option)
{
    return given.last[option];
}

char *cli_value(cli_option_id option)
{
    return given.last[option];
}

char *cli_next_value(cli_option_id option, size_t *cursor)
{
    while (*cursor < given.option_count) {
        if (given.options[(*cursor)++] == option) {
            return given.values[*cursor - 1];
        }
    }
    return NULL;
}

size_t cli_operand_count(void)
{
    return given.operand_count - given.first_operand;
}

char *cli_operand(size_t index)
{
    return index < cli_operand_count() ? given.operands[given.first_operand + index] : NULL;
}
