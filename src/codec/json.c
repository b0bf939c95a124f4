/* jsmn finds the tokens in a window that slides over the input. It cannot stream and lets much bad
 * JSON pass, so the grammar is checked here, on the bytes between its tokens, and a token that the
 * window cuts is finished here too. That is also why no window needs the containers open before
 * it: where jsmn balks at a bracket that it never saw opened, the next window begins. */
#include <string.h>
#include <un/json.h>

#include "codec/ascii.h"
#include "codec/unescape.h"
#include "codec/unescape_blocks.h"

#define JSMN_STATIC
#define JSMN_STRICT       /* or a number cut by the window reads as whole */
#define JSMN_PARENT_LINKS /* or closing a bracket takes quadratic time */
#include <jsmn.h>

enum {
    WINDOW_SIZE = UN_ROOMY ? 512 : 128,
    WINDOW_TOKENS = UN_ROOMY ? 96 : 12
};

enum {
    VALUE,
    VALUE_OR_CLOSE,
    KEY,
    KEY_OR_CLOSE,
    COLON,
    COMMA_OR_CLOSE,
    NOTHING
};
enum {
    NO_TOKEN,
    OPEN_KEY,
    OPEN_STRING,
    OPEN_PRIMITIVE
};

typedef struct {
    un_json_reader *reader;
    un_json_handler handler;
    void *context;
    char *at;
    char *end;
} scanner;

static un_cause emit(scanner *scan, un_json_kind kind, char *text, size_t size, bool last)
{
    un_json_reader *reader = scan->reader;
    bool first = kind != UN_JSON_END && kind != UN_JSON_KEY && !reader->continued;
    un_json_event event = { kind, reader->depth, first, last, text, size };

    reader->continued = kind == UN_JSON_STRING && !last;
    if (last) {
        reader->expected = reader->depth ? COMMA_OR_CLOSE : NOTHING;
    }
    return scan->handler(scan->context, &event);
}

static bool is_space(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static un_cause open_container(scanner *scan, bool object)
{
    un_json_reader *reader = scan->reader;

    if (reader->expected > VALUE_OR_CLOSE) {
        return UN_CAUSE_JSON;
    }
    if (reader->depth == UN_JSON_DEPTH_MAX) {
        return UN_CAUSE_JSON_LIMIT;
    }

    un_cause cause = emit(scan, object ? UN_JSON_OBJECT : UN_JSON_ARRAY, scan->at, 0, false);

    reader->depth++;
    reader->objects = reader->objects << 1 | object;
    reader->expected = object ? KEY_OR_CLOSE : VALUE_OR_CLOSE;
    return cause;
}

static un_cause close_container(scanner *scan, bool object)
{
    un_json_reader *reader = scan->reader;
    bool empty = reader->expected == (object ? KEY_OR_CLOSE : VALUE_OR_CLOSE);

    if ((reader->objects & 1) != object || !(empty || reader->expected == COMMA_OR_CLOSE)) {
        return UN_CAUSE_JSON;
    }
    reader->depth--;
    reader->objects >>= 1;
    return emit(scan, UN_JSON_END, scan->at, 0, true);
}

/* Read up to `stop`, where only white space and punctuation may stand. */
static un_cause read_punctuation(scanner *scan, const char *stop)
{
    un_json_reader *reader = scan->reader;
    un_cause cause = UN_CAUSE_NONE;

    while (!cause && scan->at < stop) {
        char c = *scan->at++;

        if (c == ':' && reader->expected == COLON) {
            reader->expected = VALUE;
        } else if (c == ',' && reader->expected == COMMA_OR_CLOSE) {
            reader->expected = reader->objects & 1 ? KEY : VALUE;
        } else if (c == '{' || c == '[') {
            cause = open_container(scan, c == '{');
        } else if (c == '}' || c == ']') {
            cause = close_container(scan, c == '}');
        } else if (!is_space(c)) {
            cause = UN_CAUSE_JSON;
        }
    }
    return cause;
}

/* Past one or more digits, or NULL. */
static const char *skip_digits(const char *at, const char *end)
{
    const char *start = at;

    while (at < end && un_is_digit(*at)) {
        at++;
    }
    return at == start ? NULL : at;
}

static bool is_number(const char *at, const char *end)
{
    at += *at == '-';
    at = at < end && *at == '0' ? at + 1 : skip_digits(at, end);
    if (at && at < end && *at == '.') {
        at = skip_digits(at + 1, end);
    }
    if (at && at < end && un_lower(*at) == 'e') {
        at++;
        at = skip_digits(at + (at < end && (*at == '+' || *at == '-')), end);
    }
    return at == end;
}

static un_cause emit_primitive(scanner *scan, char *text, size_t size)
{
    static const char words[][6] = { "true", "false", "null" };
    unsigned word = *text == 't' ? 0 : *text == 'f' ? 1 : 2;

    if (size > UN_JSON_HELD_MAX) {
        return UN_CAUSE_JSON_LIMIT;
    }
    if (scan->reader->expected > VALUE_OR_CLOSE) {
        return UN_CAUSE_JSON;
    }
    if (is_number(text, text + size)) {
        return emit(scan, UN_JSON_NUMBER, text, size, true);
    }
    if (size == (word == 1 ? 5U : 4U) && memcmp(text, words[word], size) == 0) {
        return emit(scan, (un_json_kind)(UN_JSON_TRUE + word), text, size, true);
    }
    return UN_CAUSE_JSON;
}

/* Keep part of a cut token. held_size stops at one past the limit. */
static void hold(un_json_reader *reader, const char *text, size_t size)
{
    if (reader->held_size + size > UN_JSON_HELD_MAX) {
        reader->held_size = UN_JSON_HELD_MAX + 1;
    } else {
        memcpy(reader->held + reader->held_size, text, size);
        reader->held_size += (uint8_t)size;
    }
}

static un_cause continue_primitive(scanner *scan)
{
    un_json_reader *reader = scan->reader;
    char c = *scan->at;
    bool ended = is_space(c) || c == ',' || c == ']' || c == '}';

    if (ended || reader->held_size > UN_JSON_HELD_MAX) {
        reader->open_token = NO_TOKEN;
        return emit_primitive(scan, reader->held, reader->held_size);
    }
    hold(reader, scan->at++, 1);
    return UN_CAUSE_NONE;
}

static un_cause continue_string(scanner *scan)
{
    un_json_reader *reader = scan->reader;
    bool key = reader->open_token == OPEN_KEY;
    un_string_piece piece;

    scan->at = un_unescape(&reader->unescaper, scan->at, scan->end, &piece);
    if (!scan->at) {
        return UN_CAUSE_JSON;
    }
    if (piece.last) {
        reader->open_token = NO_TOKEN;
    }
    if (!key) {
        return emit(scan, UN_JSON_STRING, piece.text, piece.size, piece.last);
    }
    if (!piece.last || reader->held_size) {
        hold(reader, piece.text, piece.size);
        if (!piece.last) {
            return UN_CAUSE_NONE;
        }
        piece.text = reader->held;
        piece.size = reader->held_size;
    }
    reader->expected = COLON;
    return emit(scan, UN_JSON_KEY, piece.text, piece.size > UN_JSON_HELD_MAX ? 0 : piece.size,
                false);
}

static un_cause open_string(scanner *scan)
{
    un_json_reader *reader = scan->reader;

    if (reader->expected > KEY_OR_CLOSE) {
        return UN_CAUSE_JSON;
    }
    reader->open_token = reader->expected >= KEY ? OPEN_KEY : OPEN_STRING;
    reader->held_size = 0;
    scan->at++;
    return UN_CAUSE_NONE;
}

#if UN_VECTORS
/* Most strings of a long list are short and need no unescaping. False if this one may. */
static bool take_plain_string(scanner *scan, char *quote, un_cause *cause)
{
    un_json_reader *reader = scan->reader;
    char *text = scan->at + 1;
    size_t size = (size_t)(quote - text);
    bool key = reader->expected >= KEY;

    if (reader->expected > KEY_OR_CLOSE || size > UN_JSON_HELD_MAX ||
        un_skip_plain(text, scan->end) != quote) {
        return false;
    }
    scan->at = quote + 1;
    reader->expected = COLON; /* or, for a value, what emit makes it */
    *cause = emit(scan, key ? UN_JSON_KEY : UN_JSON_STRING, text, size, !key);
    return true;
}
#endif

static un_cause read_token(scanner *scan, char *window, const jsmntok_t *token)
{
    bool string = token->type == JSMN_STRING;
    un_cause cause = read_punctuation(scan, window + token->start - string);

    if (cause) {
        return cause;
    }
#if UN_VECTORS
    if (string && take_plain_string(scan, window + token->end, &cause)) {
        return cause;
    }
#endif
    if (string) {
        cause = open_string(scan);
        return cause ? cause : continue_string(scan);
    }
    scan->at = window + token->end;
    return emit_primitive(scan, window + token->start, (size_t)(token->end - token->start));
}

/* Take the byte at which jsmn stopped. */
static un_cause resume(scanner *scan)
{
    char c = *scan->at;

    if (c == '"') {
        return open_string(scan);
    }
    if (un_is_digit(c) || c == '-' || c == 't' || c == 'f' || c == 'n') {
        scan->reader->open_token = OPEN_PRIMITIVE;
        scan->reader->held_size = 0;
        return UN_CAUSE_NONE;
    }
    return read_punctuation(scan, scan->at + 1);
}

static un_cause read_window(scanner *scan)
{
    char *window = scan->at;
    size_t left = (size_t)(scan->end - window);
    size_t size = left < WINDOW_SIZE ? left : WINDOW_SIZE;
    jsmntok_t tokens[WINDOW_TOKENS];
    jsmn_parser parser;
    un_cause cause = UN_CAUSE_NONE;

    /* Whatever jsmn's verdict, the tokens before parser.pos are whole. */
    jsmn_init(&parser);
    (void)jsmn_parse(&parser, window, size, tokens, WINDOW_TOKENS);
    for (unsigned i = 0; !cause && i < parser.toknext; i++) {
        /* A token that jsmn took and then refused has no end, and no type either. */
        if (tokens[i].end >= 0 &&
            (tokens[i].type == JSMN_STRING || tokens[i].type == JSMN_PRIMITIVE)) {
            cause = read_token(scan, window, &tokens[i]);
        }
    }
    if (!cause) {
        cause = read_punctuation(scan, window + parser.pos);
    }
    return cause || parser.pos == size ? cause : resume(scan);
}

un_cause un_json_read(un_json_reader *reader, char *data, size_t size, un_json_handler handler,
                      void *context)
{
    scanner scan = { reader, handler, context, data, data + size };
    un_cause cause = UN_CAUSE_NONE;

    while (!cause && scan.at < scan.end) {
        if (reader->open_token == NO_TOKEN) {
            cause = read_window(&scan);
        } else if (reader->open_token == OPEN_PRIMITIVE) {
            cause = continue_primitive(&scan);
        } else {
            cause = continue_string(&scan);
        }
    }
    return cause;
}

bool un_json_complete(const un_json_reader *reader)
{
    return reader->expected == NOTHING && reader->open_token == NO_TOKEN;
}
