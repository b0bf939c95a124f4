#include "cli/json_out.h"

#include <stdio.h>
#include <string.h>
#include <un/text.h>

#include "cli/console.h"

static struct {
    unsigned depth;
    bool after_value;
} json;

static void begin_value(void)
{
    if (json.after_value) {
        cli_write(CLI_STDOUT, ",", 1);
    }
    json.after_value = false;
}

static void end_value(void)
{
    json.after_value = json.depth > 0;
    if (json.depth == 0) {
        cli_write(CLI_STDOUT, "\n", 1);
    }
}

void cli_json_open(char bracket)
{
    begin_value();
    cli_write(CLI_STDOUT, &bracket, 1);
    json.depth++;
}

void cli_json_close(char bracket)
{
    cli_write(CLI_STDOUT, &bracket, 1);
    json.depth--;
    end_value();
}

/* Most strings are short and need no escaping, and go out in one piece with the comma before and,
 * for a key, the colon after. False, writing nothing, for any other. */
static bool put_plain(const char *text, bool is_key)
{
    char piece[80] = ",\"";
    char *at = piece + 2;

    for (; *text; text++) {
        if (*text < ' ' || *text > '~' || *text == '"' || *text == '\\' ||
            at == piece + sizeof piece - 2) {
            return false;
        }
        *at++ = *text;
    }
    at[0] = '"';
    at[1] = ':';

    const char *start = piece + !json.after_value;

    json.after_value = false;
    cli_write(CLI_STDOUT, start, (size_t)(at - start) + 1 + is_key);
    return true;
}

void cli_json_key(const char *name)
{
    if (!put_plain(name, true)) {
        cli_json_begin_string();
        cli_json_add_to_string(name, strlen(name));
        cli_write(CLI_STDOUT, "\":", 2);
    }
}

/* JSON allows DEL and the C1 controls as they are, but a terminal would act on them. */
static void put_escaped(const char *text, size_t size)
{
    size_t start = 0;

    for (size_t i = 0; i < size; i++) {
        size_t control = (uint8_t)text[i] < 0x7f ? 0 : cli_control_size(text + i, size - i);

        if (control) {
            char escape[8];

            cli_write(CLI_STDOUT, text + start, i - start);
            start = i + control;
            snprintf(escape, sizeof escape, "\\u%04x", (uint8_t)text[start - 1]);
            cli_put(CLI_STDOUT, escape);
        }
    }
    cli_write(CLI_STDOUT, text + start, size - start);
}

void cli_json_begin_string(void)
{
    begin_value();
    cli_write(CLI_STDOUT, "\"", 1);
}

bool cli_json_add_to_string(const char *text, size_t size)
{
    const char *end = text + size;
    char escaped[4096];
    bool exact = true;

    while (text < end) {
        size_t count = un_json_escape(escaped, sizeof escaped, &text, end);

        put_escaped(escaped, count);
        if (count == 0) {
            cli_put(CLI_STDOUT, "\\ufffd");
            exact = false;
            text++;
        }
    }
    return exact;
}

void cli_json_end_string(void)
{
    cli_write(CLI_STDOUT, "\"", 1);
    end_value();
}

void cli_json_string(const char *text)
{
    if (put_plain(text, false)) {
        end_value();
        return;
    }
    cli_json_begin_string();
    cli_json_add_to_string(text, strlen(text));
    cli_json_end_string();
}

void cli_json_number(int64_t number)
{
    begin_value();
    cli_put_number(CLI_STDOUT, number);
    end_value();
}

void cli_json_literal(const char *word)
{
    begin_value();
    cli_put(CLI_STDOUT, word);
    end_value();
}

void cli_json_text_member(const char *name, const char *text)
{
    cli_json_key(name);
    if (text && *text) {
        cli_json_string(text);
    } else {
        cli_json_literal("null");
    }
}

void cli_json_number_member(const char *name, int64_t number)
{
    cli_json_key(name);
    if (number >= 0) {
        cli_json_number(number);
    } else {
        cli_json_literal("null");
    }
}

void cli_json_bool_member(const char *name, bool value)
{
    cli_json_key(name);
    cli_json_literal(value ? "true" : "false");
}

static bool add_piece(void *context, const void *data, size_t size)
{
    *(bool *)context &= cli_json_add_to_string(data, size);
    return true;
}

static void put_base64(cli_spool *spool, size_t offset, size_t size)
{
    char bytes[3 * 2048];
    char digits[4 * 2048];

    for (ptrdiff_t got = 1; size && got > 0;) {
        got = cli_spool_read(spool, offset, bytes, size < sizeof bytes ? size : sizeof bytes);
        if (got > 0) {
            cli_write(CLI_STDOUT, digits, un_base64_encode(digits, bytes, (size_t)got));
            offset += (size_t)got;
            size -= (size_t)got;
        }
    }
}

void cli_json_bytes_member(const char *name, cli_spool *spool, size_t offset, size_t size)
{
    bool exact = true;

    cli_json_key(name);
    cli_json_begin_string();
    cli_spool_play(spool, offset, size, (un_sink){ add_piece, &exact });
    cli_json_end_string();
    if (!exact) {
        char key[32];

        snprintf(key, sizeof key, "%s_base64", name);
        cli_json_key(key);
        cli_json_begin_string();
        put_base64(spool, offset, size);
        cli_json_end_string();
    }
}
