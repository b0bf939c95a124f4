#include "cli/console.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <un/text.h>
#include <unistd.h>

#include "cli/file.h"

static const char erase_line[] = "\r\033[K";

enum {
    BUFFER_SIZE = 65536,
    SHORT_MAX = 48
};

/* One buffer serves both streams, so that they keep their order. */
static struct {
    cli_stream stream;
    cli_stream direct; /* the stream whose short pieces need only be copied in, or 0 */
    size_t size;
    size_t origin; /* the position at the start of the buffer */
    int failures[CLI_STDERR + 1];
    bool mid_line[CLI_STDERR + 1]; /* as of the last flush */
    bool status_shown, dry_run;
    char data[BUFFER_SIZE + SHORT_MAX];
} console;

static void send_now(cli_stream stream, const void *data, size_t size)
{
    if (!console.failures[stream] && !cli_write_all((int)stream, data, size)) {
        console.failures[stream] = errno;
    }
}

static void pass_on(const char *data, size_t size)
{
    if (size) {
        send_now(console.stream, data, size);
        console.mid_line[console.stream] = data[size - 1] != '\n';
        console.origin += size;
    }
}

void cli_flush(void)
{
    pass_on(console.data, console.size);
    console.size = 0;
    console.direct = 0;
}

static void erase_status(void)
{
    if (console.status_shown) {
        console.status_shown = false;
        send_now(CLI_STDERR, erase_line, sizeof erase_line - 1);
    }
}

/* A table is made of short pieces, and musl's memcpy takes longer to start than to copy one.
 * The pieces overlap as need be, since lengths are too random to branch on. */
static void copy_short(char *to, const char *from, size_t size)
{
    if (size > 16) {
        memcpy(to, from, 16);
        memcpy(to + size / 2 - 8, from + size / 2 - 8, 16);
        memcpy(to + size - 16, from + size - 16, 16);
    } else if (size >= 4) {
        size_t step = size / 8 * 4;

        memcpy(to, from, 4);
        memcpy(to + step, from + step, 4);
        memcpy(to + size - 4 - step, from + size - 4 - step, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    }
}

__attribute__((noinline)) static bool write_any(cli_stream stream, const void *data, size_t size)
{
    if (size == 0 || console.dry_run) {
        console.origin += size;
        return !console.failures[stream];
    }
    erase_status();
    if (stream != console.stream || console.size + size > BUFFER_SIZE) {
        cli_flush();
        console.stream = stream;
    }
    if (console.size == 0 && size >= BUFFER_SIZE / 2) {
        pass_on(data, size);
    } else {
        memcpy(console.data + console.size, data, size);
        console.size += size;
    }
    console.direct = console.failures[stream] ? 0 : stream;
    return console.direct;
}

static bool has_room(cli_stream stream)
{
    return stream == console.direct && console.size <= BUFFER_SIZE;
}

bool cli_write(cli_stream stream, const void *data, size_t size)
{
    if (size > SHORT_MAX || !has_room(stream)) {
        return write_any(stream, data, size);
    }

    char *to = console.data + console.size;

    console.size += size;
    copy_short(to, data, size);
    return true;
}

static bool write_to_sink(void *context, const void *data, size_t size)
{
    return cli_write(context ? CLI_STDERR : CLI_STDOUT, data, size);
}

un_sink cli_sink(cli_stream stream)
{
    return (un_sink){ write_to_sink, stream == CLI_STDERR ? &console : NULL };
}

void cli_put(cli_stream stream, const char *text)
{
    cli_write(stream, text, strlen(text));
}

void cli_put_number(cli_stream stream, int64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;

    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0) {
        digits[--start] = '-';
    }
    cli_write(stream, digits + start, sizeof digits - start);
}

size_t cli_control_size(const char *text, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)text;

    if (bytes[0] < ' ' || bytes[0] == 0x7f) {
        return 1;
    }
    return bytes[0] == 0xc2 && size > 1 && (bytes[1] & 0xe0) == 0x80 ? 2 : 0;
}

void cli_put_safe(cli_stream stream, const char *text, size_t size)
{
    const char *end = text + size;

    while (text < end) {
        const char *plain = text;

        while (text < end && *text >= ' ' && *text <= '~') {
            text++;
        }
        cli_write(stream, plain, (size_t)(text - plain));
        if (text == end) {
            break;
        }

        int length = un_utf8_length(text, (size_t)(end - text));

        if (length > 0 && !cli_control_size(text, (size_t)length)) {
            cli_write(stream, text, (size_t)length);
            console.origin -= (size_t)length - 1;
            text += length;
        } else {
            char escape[5];

            snprintf(escape, sizeof escape, "\\x%02x", (uint8_t)*text++);
            cli_put(stream, escape);
        }
    }
}

void cli_put_safe_text(cli_stream stream, const char *text)
{
    const char *end = text;

    while (*end >= ' ' && *end <= '~') {
        end++;
    }
    cli_write(stream, text, (size_t)(end - text));
    if (*end) {
        cli_put_safe(stream, end, strlen(end));
    }
}

void cli_print_line(const char *format, ...)
{
    char line[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    cli_put_safe_text(CLI_STDOUT, line);
    cli_put(CLI_STDOUT, "\n");
}

size_t cli_position(void)
{
    return console.origin + console.size;
}

void cli_pad(size_t start, size_t width)
{
    static const char spaces[SHORT_MAX + 1] = "                                                ";
    size_t used = cli_position() - start;
    size_t size = (used < width ? width - used : 0) + 1;

    if (has_room(CLI_STDOUT)) {
        memcpy(console.data + console.size, spaces, SHORT_MAX);
        console.size += size;
    } else {
        write_any(CLI_STDOUT, spaces, size);
    }
}

void cli_set_dry_run(bool dry_run)
{
    console.dry_run = dry_run;
    console.direct = 0;
}

static bool streams_are_one(void)
{
    struct stat out;
    struct stat err;

    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &err) == 0 &&
           out.st_dev == err.st_dev && out.st_ino == err.st_ino;
}

static bool is_mid_line(void)
{
    cli_flush();
    if (console.stream == CLI_STDOUT && streams_are_one()) {
        return console.mid_line[CLI_STDOUT];
    }
    return console.mid_line[CLI_STDERR];
}

void cli_fresh_line(void)
{
    if (is_mid_line()) {
        cli_put(CLI_STDERR, "\n");
    }
}

void cli_line_was_echoed(void)
{
    cli_flush();
    console.mid_line[CLI_STDERR] = false;
}

void cli_show_status(const char *text)
{
    cli_flush();
    erase_status();
    if (*text && !is_mid_line()) {
        send_now(CLI_STDERR, text, strlen(text));
        console.status_shown = true;
    }
}

bool cli_is_fancy(void)
{
    const char *no_color = getenv("NO_COLOR");
    const char *term = getenv("TERM");

    return !(no_color && *no_color) && !(term && strcmp(term, "dumb") == 0) &&
           isatty(STDERR_FILENO);
}

int cli_output_failure(void)
{
    int failure = console.failures[CLI_STDOUT];

    return failure ? failure : console.failures[CLI_STDERR];
}
