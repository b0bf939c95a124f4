#include "cli/batch/junit.h"

#include <stdio.h>
#include <string.h>
#include <un/text.h>

#include "cli/exit.h"
#include "cli/held.h"
#include "cli/text_out.h"

static un_sink file;

/* The cases wait here, since their counts come before them. */
static cli_spool cases;
static cli_held pending;

static void flush(void)
{
    cli_held_play(&pending, cli_spool_sink(&cases));
    cli_held_clear(&pending);
}

static void put_bytes(const char *text, size_t size)
{
    if (size > sizeof pending.short_text - pending.size) {
        flush();
    }
    cli_hold(&pending, text, size);
}

static void put(const char *text)
{
    put_bytes(text, strlen(text));
}

/* The size of the character at `text` if XML 1.0 has it and it needs no escape; else 0. */
static size_t plain_size(const char *text, size_t size)
{
    int length = *text & 0x80 ? un_utf8_length(text, size) : 1;
    bool non_character =
        length == 3 && memcmp(text, "\xef\xbf", 2) == 0 && (uint8_t)text[2] >= 0xbe;

    if (length == 1) {
        return *text == '\n' || *text == '\t' || (*text >= ' ' && !strchr("<>&\"", *text));
    }
    return length > 0 && !non_character ? (size_t)length : 0;
}

/* Bytes that XML cannot carry are shown as \xNN. */
static bool put_escaped(void *context, const void *data, size_t size)
{
    const char *end = (const char *)data + size;

    (void)context;
    for (const char *at = data; at < end; at++) {
        const char *start = at;
        char escape[8];

        for (size_t length = 1; length && at < end; at += length) {
            length = plain_size(at, (size_t)(end - at));
        }
        put_bytes(start, (size_t)(at - start));
        if (at == end) {
            break;
        }
        snprintf(escape, sizeof escape, *at && strchr("<>&\"\r", *at) ? "&#%u;" : "\\x%02x",
                 (uint8_t)*at);
        put(escape);
    }
    return true;
}

static void put_stream(const char *open, cli_spool *spool, const char *close)
{
    if (spool->size) {
        put(open);
        cli_spool_play(spool, 0, spool->size, (un_sink){ put_escaped, NULL });
        put(close);
    }
}

void batch_junit_begin(const char *path)
{
    file = cli_result_text_begin(path, 0666);
}

void batch_junit_add(batch_entry *entry)
{
    static const char elements[BATCH_VERDICTS][8] = { "", "failure", "error", "skipped" };
    int32_t time_ms = entry->outcome.result.time_ms > 0 ? entry->outcome.result.time_ms : 0;
    char text[64];

    put("<testcase classname=\"un\" name=\"");
    put_escaped(NULL, entry->path, strlen(entry->path));
    snprintf(text, sizeof text, "\" time=\"%d.%03d\">\n", time_ms / 1000, time_ms % 1000);
    put(text);
    if (entry->verdict != BATCH_PASSED) {
        put("<");
        put(elements[entry->verdict]);
        put(" message=\"");
        put_escaped(NULL, entry->failure.what, strlen(entry->failure.what));
        put("\"/>\n");
    }
    put_stream("<system-out>", &entry->outcome.out, "</system-out>\n");
    put_stream("<system-err>", &entry->outcome.err, "</system-err>\n");
    put("</testcase>\n");
}

void batch_junit_end(const unsigned counts[BATCH_VERDICTS], uint32_t elapsed_ms)
{
    char head[256];

    put("</testsuite>\n</testsuites>\n");
    flush();
    if (cases.failure) {
        cli_die(CLI_FAILED, "cannot hold the JUnit report (the limit is 1 GiB): %s",
                strerror(cases.failure));
    }
    snprintf(
        head, sizeof head,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"un batch\" "
        "tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\" time=\"%u.%03u\">\n",
        counts[BATCH_PASSED] + counts[BATCH_FAILED] + counts[BATCH_ERROR] + counts[BATCH_NOT_RUN],
        counts[BATCH_FAILED], counts[BATCH_ERROR], counts[BATCH_NOT_RUN], elapsed_ms / 1000,
        elapsed_ms % 1000);
    file.write(file.context, head, strlen(head));
    cli_spool_play(&cases, 0, cases.size, file);
    cli_result_text_end(NULL);
}
