#include <string.h>
#include <un/stream.h>

un_source un_text_source(const char *text)
{
    un_source source = { text, text ? strlen(text) : 0, NULL, NULL };

    return source;
}

static bool capture(void *context, const void *data, size_t size)
{
    un_buffer *buffer = context;
    size_t room = buffer->capacity - 1 - buffer->size;
    size_t kept = size < room ? size : room;

    memcpy(buffer->data + buffer->size, data, kept);
    buffer->size += kept;
    buffer->data[buffer->size] = '\0';
    buffer->total += size;
    if (kept < size) {
        buffer->truncated = true;
    }
    return true;
}

un_sink un_buffer_sink(un_buffer *buffer, char *storage, size_t capacity)
{
    un_buffer empty = { storage, capacity, 0, 0, false };
    un_sink sink = { capture, buffer };

    *buffer = empty;
    storage[0] = '\0';
    return sink;
}
