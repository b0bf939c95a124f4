#include "net/http.h"

#include <string.h>

#include "codec/ascii.h"
#include "codec/date.h"

enum {
    STATUS_LINE,
    HEADERS,
    CHUNK_SIZE,
    CHUNK_END,
    TRAILERS,
    ENDED,
    COUNTED_BODY,
    OPEN_BODY
};

enum {
    RETRY_AFTER_MAX_S = 86400
};

static un_cause take_status(un_http_reader *reader)
{
    const char *version = un_after(reader->line, "http/1.");
    size_t status;

    if (!version || !un_is_digit(version[0]) || version[1] != ' ' ||
        un_parse_size(version + 2, 10, &status) != version + 5 || status < 100) {
        return UN_CAUSE_HTTP;
    }
    reader->status = status < 200 && status != 101 ? 0 : (uint16_t)status; /* 0 if interim */
    reader->must_close = version[0] == '0';
    reader->state = HEADERS;
    return UN_CAUSE_NONE;
}

static un_cause take_length(un_http_reader *reader, const char *value, bool cut)
{
    size_t length;
    const char *rest = un_parse_size(value, 10, &length);

    if (cut || !rest || *rest || (reader->has_length && length != reader->remaining)) {
        return UN_CAUSE_HTTP;
    }
    reader->has_length = true;
    reader->remaining = length;
    return UN_CAUSE_NONE;
}

/* Seconds, or a date, which counts only after the reply's own Date. */
static void take_retry_after(un_http_reader *reader, const char *value)
{
    size_t seconds;

    if (!un_parse_size(value, 10, &seconds)) {
        uint32_t date = un_parse_http_date(value);

        if (!reader->date || date < reader->date) {
            return;
        }
        seconds = date - reader->date;
    }
    reader->has_retry_after = true;
    reader->retry_after_s = (uint32_t)(seconds < RETRY_AFTER_MAX_S ? seconds : RETRY_AFTER_MAX_S);
}

static un_cause take_header(un_http_reader *reader, bool cut)
{
    enum {
        LENGTH,
        ENCODING,
        DATE,
        RETRY_AFTER,
        CONNECTION
    };
    const char *value = reader->line;

    switch (un_skip_word(
        &value, "content-length:\0transfer-encoding:\0date:\0retry-after:\0connection:\0")) {
    case LENGTH:
        return take_length(reader, value, cut);
    case ENCODING:
        value = un_after(value, "chunked");
        reader->chunked = true;
        return value && !*value ? UN_CAUSE_NONE : UN_CAUSE_HTTP;
    case DATE:
        reader->date = un_parse_http_date(value);
        break;
    case RETRY_AFTER:
        take_retry_after(reader, value);
        break;
    case CONNECTION:
        reader->must_close |= un_mentions(value, "close");
        break;
    default:
        break;
    }
    return UN_CAUSE_NONE;
}

static uint8_t state_after_head(const un_http_reader *reader)
{
    if (!reader->status) {
        return STATUS_LINE;
    }
    if (reader->status == 101 || reader->status == 204 || reader->status == 304) {
        return ENDED;
    }
    if (reader->chunked) {
        return CHUNK_SIZE;
    }
    if (!reader->has_length) {
        return OPEN_BODY;
    }
    return reader->remaining ? COUNTED_BODY : ENDED;
}

static un_cause take_chunk_size(un_http_reader *reader, bool cut)
{
    const char *rest = un_parse_size(reader->line, 16, &reader->remaining);

    if (!rest || (*rest ? *rest != ';' && *rest != ' ' : cut)) {
        return UN_CAUSE_HTTP;
    }
    reader->state = reader->remaining ? COUNTED_BODY : TRAILERS;
    return UN_CAUSE_NONE;
}

static un_cause take_line(un_http_reader *reader, un_http_piece *piece)
{
    size_t size = reader->line_size;
    bool cut = size == sizeof reader->line - 1;

    while (size && (uint8_t)reader->line[size - 1] <= ' ') {
        size--;
    }
    reader->line[size] = '\0';
    reader->line_size = 0;

    switch (reader->state) {
    case STATUS_LINE:
        return take_status(reader);
    case HEADERS:
        if (size == 0) {
            reader->state = state_after_head(reader);
        } else if (reader->status) {
            piece->header = reader->line;
            return take_header(reader, cut);
        }
        return UN_CAUSE_NONE;
    case CHUNK_SIZE:
        return take_chunk_size(reader, cut);
    case CHUNK_END:
        reader->state = CHUNK_SIZE;
        return size ? UN_CAUSE_HTTP : UN_CAUSE_NONE;
    default:
        reader->state = size ? TRAILERS : ENDED;
        return UN_CAUSE_NONE;
    }
}

un_cause un_http_read(un_http_reader *reader, const char *data, size_t size, un_http_piece *piece)
{
    memset(piece, 0, sizeof *piece);
    if (reader->state == COUNTED_BODY) {
        size = size < reader->remaining ? size : reader->remaining;
        reader->remaining -= size;
        if (reader->remaining == 0) {
            reader->state = reader->chunked ? CHUNK_END : ENDED;
        }
    } else if (reader->state != OPEN_BODY) {
        while (piece->used < size) {
            char c = data[piece->used++];

            if (++reader->framing_size > UN_HTTP_FRAMING_MAX) {
                return UN_CAUSE_HTTP_HEAD_SIZE;
            }
            if (c == '\n') {
                return take_line(reader, piece);
            }
            if (reader->line_size < sizeof reader->line - 1) {
                reader->line[reader->line_size++] = c;
            }
        }
        return UN_CAUSE_NONE;
    }
    reader->framing_size = 0;
    piece->used = piece->body_size = size;
    return UN_CAUSE_NONE;
}

void un_http_closed(un_http_reader *reader)
{
    reader->must_close = true;
    if (reader->state == OPEN_BODY) {
        reader->state = ENDED;
        reader->closed = true;
    }
}

bool un_http_ended(const un_http_reader *reader)
{
    return reader->state == ENDED;
}
