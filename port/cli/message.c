#include "cli/message.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/console.h"
#include "cli/file.h"

enum {
    LINE_SIZE = 2048,
    SECRET_SIZE_MIN = 8
};

static const char secret_prefix[] = "unsb-sk-";
static const char *known_secret;

void cli_hide_secret(const char *secret)
{
    /* Masking a shorter one would garble ordinary words, and so give it away. */
    known_secret = strlen(secret) >= SECRET_SIZE_MIN ? secret : NULL;
}

static void mask_secrets(char *text)
{
    for (char *at = known_secret ? strstr(text, known_secret) : NULL; at;
         at = strstr(at + 1, known_secret)) {
        memset(at, '*', strlen(known_secret));
    }
    for (char *at = strstr(text, secret_prefix); at; at = strstr(at, secret_prefix)) {
        for (at += sizeof secret_prefix - 1; isalnum((unsigned char)*at) || *at == '-'; at++) {
            *at = '*';
        }
    }
}

__attribute__((format(printf, 3, 0))) static void say(const char *colour, const char *label,
                                                      const char *format, va_list arguments)
{
    char line[LINE_SIZE];
    bool fancy = *colour && cli_is_fancy();

    vsnprintf(line, sizeof line, format, arguments);
    mask_secrets(line);
    cli_fresh_line();
    cli_put(CLI_STDERR, fancy ? colour : "");
    cli_put(CLI_STDERR, label);
    cli_put_safe_text(CLI_STDERR, line);
    cli_put(CLI_STDERR, fancy ? "\033[0m\n" : "\n");
}

void cli_error_from(const char *format, va_list arguments)
{
    say("\033[31m", "Error: ", format, arguments);
    cli_flush();
}

void cli_error(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    cli_error_from(format, arguments);
    va_end(arguments);
}

void cli_warn(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say("", "", format, arguments);
    va_end(arguments);
}

void cli_note(const char *format, ...)
{
    va_list arguments;

    if (!cli_has(OPT_QUIET)) {
        va_start(arguments, format);
        say("\033[2m", "", format, arguments);
        va_end(arguments);
    }
}

bool cli_is_interactive(void)
{
    return isatty(STDIN_FILENO) && isatty(STDERR_FILENO);
}

void cli_prompt(const char *question, char *answer, size_t capacity)
{
    size_t size = 0;
    char c = 0;

    cli_put_safe_text(CLI_STDERR, question);
    cli_flush();
    /* A byte at a time, to leave the next line for whoever reads it. */
    while (cli_read_some(STDIN_FILENO, &c, 1) == 1 && c != '\n') {
        if (size < capacity - 1 && (size || !isspace((unsigned char)c))) {
            answer[size++] = c;
        }
    }
    while (size && isspace((unsigned char)answer[size - 1])) {
        size--;
    }
    answer[cli_signal() ? 0 : size] = '\0';
    if (c == '\n' && cli_is_interactive()) {
        cli_line_was_echoed();
    }
}

void cli_confirm(const char *format, ...)
{
    char question[LINE_SIZE];
    char answer[8];
    va_list arguments;

    if (cli_has(OPT_YES) || !cli_is_interactive()) {
        return;
    }
    va_start(arguments, format);
    vsnprintf(question, sizeof question, format, arguments);
    va_end(arguments);
    cli_put_safe_text(CLI_STDERR, question);
    cli_prompt(" [y/N] ", answer, sizeof answer);
    if (strcasecmp(answer, "y") != 0 && strcasecmp(answer, "yes") != 0) {
        cli_die(CLI_FAILED, "not confirmed, so nothing was done");
    }
}
