#include "cli/dotenv.h"

#include <ctype.h>
#include <string.h>
#include <un/text.h>

static const char blanks[] = " \t";

static bool refuse(cli_dotenv *reader, const char *words)
{
    reader->problem = (cli_problem){ words, reader->line };
    return false;
}

size_t cli_variable_name_size(const char *text)
{
    size_t size = 0;

    if (!isalpha((unsigned char)*text) && *text != '_') {
        return 0;
    }
    while (isalnum((unsigned char)text[size]) || (text[size] && strchr("_.-", text[size]))) {
        size++;
    }
    return size;
}

static void skip_line(cli_dotenv *reader)
{
    reader->at += strcspn(reader->at, "\n");
    reader->at += *reader->at == '\n';
}

/* To the end of the line or to a '#' after a blank, without the blanks around it. */
static char *read_bare_value(cli_dotenv *reader)
{
    char *value = reader->at;
    char *end = value;

    for (char *at = value; *at && *at != '\n' && !(*at == '#' && strchr(blanks, at[-1])); at++) {
        end = strchr(blanks, *at) ? end : at + 1;
    }
    skip_line(reader);
    *end = '\0';
    return value;
}

static char *read_quoted_value(cli_dotenv *reader)
{
    static const char escapes[] = "nrt\"\\$";
    char quote = *reader->at;
    char *value = reader->at;
    char *out = value;
    char *at = value + 1;
    unsigned lines = 0;

    for (; *at != quote; at++) {
        if (!*at) {
            refuse(reader, "a quote is opened and never closed");
            return NULL;
        }

        const char *escape = quote == '"' && *at == '\\' && at[1] ? strchr(escapes, at[1]) : NULL;

        lines += *at == '\n';
        *out++ = (char)(escape ? "\n\r\t\"\\$"[escape - escapes] : *at);
        at += escape != NULL;
    }
    reader->at = at + 1 + strspn(at + 1, blanks);
    if (!strchr("#\n", *reader->at)) {
        refuse(reader, "text follows the value's closing quote; check its quotes");
        return NULL;
    }
    reader->line += lines;
    skip_line(reader);
    *out = '\0';
    return value;
}

static bool starts_with_curly_quote(const char *text)
{
    return strncmp(text, "\u2018", 3) == 0 || strncmp(text, "\u201c", 3) == 0;
}

bool cli_dotenv_needs_quotes(const char *value)
{
    return *value &&
           (strchr(" \t\"'", *value) || strchr(blanks, value[strlen(value) - 1]) ||
            strstr(value, " #") || strstr(value, "\t#") || starts_with_curly_quote(value));
}

/* Past blank lines and comments. False at the end. */
static bool find_assignment(cli_dotenv *reader)
{
    for (; *reader->at; skip_line(reader)) {
        reader->line++;
        reader->at += strspn(reader->at, blanks);
        if (!strchr("#\n", *reader->at)) {
            return true;
        }
    }
    return false;
}

bool cli_dotenv_next(cli_dotenv *reader, un_variable *variable)
{
    if (!find_assignment(reader)) {
        return false;
    }

    char *name = reader->at;
    size_t gap = strncmp(name, "export", 6) == 0 ? strspn(name + 6, blanks) : 0;

    name += gap && name[6 + gap] != '=' ? 6 + gap : 0;

    char *name_end = name + cli_variable_name_size(name);
    char *equals = name_end + strspn(name_end, blanks);

    if (name_end == name || *equals != '=') {
        return refuse(reader, "expected NAME=VALUE, with a NAME of letters, digits and _");
    }
    reader->at = equals + 1 + strspn(equals + 1, blanks);
    if (starts_with_curly_quote(reader->at)) {
        return refuse(reader, "the value starts with a curly quote; put it in straight quotes");
    }

    bool quoted = *reader->at == '"' || *reader->at == '\'';
    const char *value = quoted ? read_quoted_value(reader) : read_bare_value(reader);

    if (!value) {
        return false;
    }
    if (value[un_utf8_size(value, strlen(value))]) {
        return refuse(reader, "the value is not UTF-8; save the file as UTF-8");
    }
    *name_end = '\0';
    *variable = (un_variable){ name, value };
    return true;
}
