/* jsmn finds the tokens in a window that slides over the input. It cannot stream and lets much bad
 * JSON pass, so the grammar is checked here, on the bytes between its tokens, and a token that the
 * window cuts is finished here too. That is also why no window needs the containers open before
 * it: where jsmn balks at a bracket that it never saw opened, the next window begins. */
#include <string.h>
#include <un/json.h>

#include "codec/ascii.h"
#include "codec/short_text.h"
#include "codec/unescape.h"
#include "codec/unescape_blocks.h"

/* Not JSMN_STRICT: it would judge a window without its context, and hide the start of a number that
 * the window cuts. */
#define JSMN_STATIC
#define JSMN_PARENT_LINKS /* or closing a bracket takes quadratic time */
#include <jsmn.h>

enum {
    WINDOW_SIZE = 128,
    WINDOW_TOKENS = 8
};

/* What the grammar allows next. */
enum {
    VALUE,
    VALUE_OR_CLOSE,
    KEY_OR_CLOSE,
    KEY,
    COLON,
    COMMA_OR_CLOSE,
    NOTHING
};

enum {
    NO_TOKEN,
    OPEN_PRIMITIVE,
    OPEN_STRING
};

/* The one bit in which a brace differs from a square bracket. */
#define BRACE ('{' - '[')

typedef struct {
    un_json_event event;
    un_json_reader *reader;
    un_json_handler handler;
    void *context;
    char *at;
    char *end;
} scanner;

UN_HOT un_cause emit(scanner *scan, un_json_kind kind, char *text, size_t size)
{
    un_json_reader *reader = scan->reader;
    un_json_event *event = &scan->event;

    event->kind = kind;
    event->depth = reader->depth;
    event->text = text;
    event->size = size;
    event->first = event->last = false;
    if (kind == UN_JSON_KEY) {
        reader->expected = COLON;
    } else {
        event->first = kind != UN_JSON_END && !reader->continued;
        reader->continued = reader->open_token;
        if (kind >= UN_JSON_END && !reader->open_token) {
            event->last = true;
            reader->expected = reader->depth ? COMMA_OR_CLOSE : NOTHING;
        }
    }
    return scan->handler(scan->context, event);
}

/* Past one or more digits. If there is none, at an empty text where no number can end. */
static const char *skip_digits(const char *at)
{
    if (!un_is_digit(*at)) {
        return "";
    }
    while (un_is_digit(*++at)) {
    }
    return at;
}

static const char *skip_number(const char *at)
{
    if (*at == '-') {
        at++;
    }
    at = *at == '0' ? at + 1 : skip_digits(at);
    if (*at == '.') {
        at = skip_digits(at + 1);
    }
    if (*at == 'e' || *at == 'E') {
        at++;
        if (*at == '+' || *at == '-') {
            at++;
        }
        at = skip_digits(at);
    }
    return at;
}

/* The byte after the text is one that ends a number. */
static un_cause emit_primitive(scanner *scan, char *text, size_t size)
{
    static const struct {
        char text[6];
        uint8_t size;
    } words[] = { { "true", 4 }, { "false", 5 }, { "null", 4 } };
    un_json_kind kind = UN_JSON_NUMBER;

    if (skip_number(text) != text + size) {
        size_t word = 0;

        while (words[word].size != size || !un_short_equal(words[word].text, text, size)) {
            if (++word == UN_COUNT(words)) {
                return UN_CAUSE_JSON;
            }
        }
        kind = (un_json_kind)(UN_JSON_TRUE + word);
    }
    return scan->reader->expected > VALUE_OR_CLOSE ? UN_CAUSE_JSON : emit(scan, kind, text, size);
}

/* Keep part of a token. held_size stops at one past the limit. */
static void hold(un_json_reader *reader, const char *text, size_t size)
{
    for (; size && reader->held_size <= UN_JSON_HELD_MAX; size--) {
        reader->held[reader->held_size++] = *text++;
    }
}

static un_cause release_primitive(scanner *scan)
{
    un_json_reader *reader = scan->reader;
    size_t size = reader->held_size;

    reader->open_token = NO_TOKEN;
    reader->held_size = 0;
    reader->held[size] = '\0';
    return emit_primitive(scan, reader->held, size);
}

static unsigned is_brace(char bracket)
{
    return (unsigned)bracket / BRACE % 2;
}

static un_cause open_container(scanner *scan, unsigned object)
{
    un_json_reader *reader = scan->reader;

    if (reader->expected > VALUE_OR_CLOSE) {
        return UN_CAUSE_JSON;
    }
    if (reader->depth == UN_JSON_DEPTH_MAX) {
        return UN_CAUSE_JSON_LIMIT;
    }

    un_cause cause = emit(scan, UN_JSON_ARRAY - object, reader->held, 0);

    reader->depth++;
    reader->objects = reader->objects << 1 | object;
    reader->expected = (uint8_t)(VALUE_OR_CLOSE + object);
    return cause;
}

static un_cause close_container(scanner *scan, unsigned object)
{
    un_json_reader *reader = scan->reader;

    if ((reader->objects & 1) != object ||
        (reader->expected != VALUE_OR_CLOSE + object && reader->expected != COMMA_OR_CLOSE)) {
        return UN_CAUSE_JSON;
    }
    reader->depth--;
    reader->objects >>= 1;
    return emit(scan, UN_JSON_END, reader->held, 0);
}

UN_HOT bool take_separator(un_json_reader *reader, char c)
{
    if (c == ':' && reader->expected == COLON) {
        reader->expected = VALUE;
    } else if (c == ',' && reader->expected == COMMA_OR_CLOSE) {
        reader->expected = reader->objects & 1 ? KEY : VALUE;
    } else {
        return false;
    }
    return true;
}

/* Take a byte that is outside strings and primitives, or the quote that opens a string. */
static un_cause take_punctuation(scanner *scan, char c)
{
    un_json_reader *reader = scan->reader;

    if (take_separator(reader, c)) {
        return UN_CAUSE_NONE;
    }
    if (c == '"' && reader->expected <= KEY) {
        reader->open_token = OPEN_STRING;
    } else if ((c | BRACE) == '{') {
        return open_container(scan, is_brace(c));
    } else if ((c | BRACE) == '}') {
        return close_container(scan, is_brace(c));
    } else if (c != ' ' && c != '\n' && c != '\r' && c != '\t') {
        return UN_CAUSE_JSON;
    }
    return UN_CAUSE_NONE;
}

static un_cause continue_string(scanner *scan)
{
    un_json_reader *reader = scan->reader;
    un_string_piece piece;

    scan->at = un_unescape(&reader->unescaper, scan->at, scan->end, &piece);
    if (!scan->at) {
        return UN_CAUSE_JSON;
    }
    if (piece.last) {
        reader->open_token = NO_TOKEN;
    }
    if (reader->expected <= VALUE_OR_CLOSE) {
        return emit(scan, UN_JSON_STRING, piece.text, piece.size);
    }
    hold(reader, piece.text, piece.size);
    if (!piece.last) {
        return UN_CAUSE_NONE;
    }

    size_t size = reader->held_size;

    reader->held_size = 0;
    return emit(scan, UN_JSON_KEY, reader->held, size > UN_JSON_HELD_MAX ? 0 : size);
}

/* Read what stands between tokens, and any string that begins there, until `stop` is reached. */
static un_cause read_until(scanner *scan, const char *stop)
{
    un_json_reader *reader = scan->reader;
    un_cause cause = UN_CAUSE_NONE;

    while (!cause && scan->at < stop) {
        if (reader->open_token == OPEN_STRING) {
            cause = continue_string(scan);
        } else if (reader->open_token == OPEN_PRIMITIVE) {
            cause = release_primitive(scan);
        } else {
            cause = take_punctuation(scan, *scan->at++);
        }
    }
    return cause;
}

static un_cause read_primitive(scanner *scan, size_t size, const char *window_end)
{
    un_json_reader *reader = scan->reader;
    char *text = scan->at;

    scan->at += size;
    if (UN_ROOMY && scan->at < window_end && !reader->open_token && size <= UN_JSON_HELD_MAX) {
        return emit_primitive(scan, text, size);
    }
    /* It is held until the byte after it shows that it has ended. */
    hold(reader, text, size);
    reader->open_token = OPEN_PRIMITIVE;
    if (!un_is_digit(reader->held[0]) && !strchr("-tfn", reader->held[0])) {
        return UN_CAUSE_JSON;
    }
    return reader->held_size > UN_JSON_HELD_MAX ? UN_CAUSE_JSON_LIMIT : UN_CAUSE_NONE;
}

static un_cause read_window(scanner *scan, size_t size)
{
    char *window = scan->at;
    jsmntok_t tokens[WINDOW_TOKENS];
    jsmn_parser parser;
    un_cause cause = UN_CAUSE_NONE;

    /* Whatever jsmn's verdict, its tokens hold as far as parser.pos. */
    jsmn_init(&parser);
    if (scan->reader->open_token != OPEN_STRING) {
        (void)jsmn_parse(&parser, window, size, tokens, WINDOW_TOKENS);
    }
    for (const jsmntok_t *token = tokens; !cause && parser.toknext--; token++) {
        if (token->type == JSMN_PRIMITIVE) {
            cause = read_until(scan, window + token->start);
            if (!cause) {
                cause = read_primitive(scan, (size_t)(token->end - token->start), window + size);
            }
        }
    }
    /* What follows a primitive is quicker for read_plain_strings. */
    if (cause || (UN_VECTORS && scan->at != window)) {
        return cause;
    }
    /* What stops jsmn at once is a bracket, an error, or a string that goes on. */
    return read_until(scan, window + (parser.pos ? parser.pos : 1));
}

#if UN_VECTORS
/* Most of a long list is strings that need no unescaping, and jsmn would take a byte at a time to
 * find their ends. This gives them where they stand, with the punctuation between them. It stops
 * at anything else. */
static un_cause read_plain_strings(scanner *scan)
{
    un_json_reader *reader = scan->reader;
    const char *last = scan->end - 1;
    char *at = scan->at;
    un_cause cause = UN_CAUSE_NONE;

    while (!cause && at < last) {
        if (*at == '"') {
            char *quote = un_skip_plain(at + 1, scan->end);
            size_t size = (size_t)(quote - at) - 1;

            if (*quote == '"' && reader->expected <= VALUE_OR_CLOSE) {
                cause = emit(scan, UN_JSON_STRING, at + 1, size);
            } else if (*quote == '"' && reader->expected <= KEY && size <= UN_JSON_HELD_MAX) {
                cause = emit(scan, UN_JSON_KEY, at + 1, size);
            } else {
                break;
            }
            at = quote;
        } else if (*at == '{' || *at == '}' || *at == '[' || *at == ']') {
            cause = take_punctuation(scan, *at);
        } else if (!take_separator(reader, *at) && *at != ' ' && *at != '\n') {
            break;
        }
        at++;
    }
    scan->at = at;
    return cause;
}
#endif

/* With vectors, a window ends before the next string, or holds only its quote. */
static size_t window_size(const scanner *scan)
{
    size_t left = (size_t)(scan->end - scan->at);
    size_t size = left < WINDOW_SIZE ? left : WINDOW_SIZE;

#if UN_VECTORS
    for (size_t done = 0; size - done >= UN_VECTOR_SIZE; done += UN_VECTOR_SIZE) {
        unsigned quotes = un_vector_signs(un_vector_load(scan->at + done) == '"');

        if (quotes) {
            done += (size_t)__builtin_ctz(quotes);
            return done ? done : 1;
        }
    }
#endif
    return size;
}

un_cause un_json_read(un_json_reader *reader, char *data, size_t size, un_json_handler handler,
                      void *context)
{
    scanner scan;
    un_cause cause = UN_CAUSE_NONE;

    scan.reader = reader;
    scan.handler = handler;
    scan.context = context;
    scan.at = data;
    scan.end = data + size;
    while (!cause && scan.at < scan.end) {
#if UN_VECTORS
        if (reader->open_token == OPEN_STRING) {
            cause = continue_string(&scan);
            continue;
        }
        cause = reader->open_token ? UN_CAUSE_NONE : read_plain_strings(&scan);
        if (cause || scan.at == scan.end) {
            break;
        }
#endif
        cause = read_window(&scan, window_size(&scan));
    }
    return cause;
}

bool un_json_complete(const un_json_reader *reader)
{
    return reader->expected == NOTHING && reader->open_token == NO_TOKEN;
}
