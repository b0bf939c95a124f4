#include "shell/frames.h"

#include <string.h>

un_frame_piece un_frame_read(un_frame_reader *reader, const char *data, size_t size)
{
    un_frame_piece piece = { .used = 1 };

    if (reader->head_seen == UN_FRAME_HEAD_SIZE) {
        piece.used = piece.size = size < reader->remaining ? size : reader->remaining;
        reader->remaining -= (uint16_t)piece.size;
    } else {
        reader->head[reader->head_seen++] = (uint8_t)*data;
        reader->remaining = (uint16_t)(reader->head[2] << 8 | reader->head[3]);
        piece.first = reader->head_seen == UN_FRAME_HEAD_SIZE;
        piece.in_head = !piece.first;
    }
    piece.type = reader->head[0];
    piece.argument = reader->head[1];
    if (!piece.in_head && reader->remaining == 0) {
        piece.last = true;
        reader->head_seen = 0;
    }
    return piece;
}

size_t un_frame_room(const un_frame_writer *writer, size_t wanted)
{
    size_t room = (size_t)(writer->end - writer->at);

    room = room > UN_FRAME_HEAD_SIZE ? room - UN_FRAME_HEAD_SIZE : 0;
    return room < wanted ? room : wanted;
}

bool un_frame_put(un_frame_writer *writer, unsigned type, unsigned argument, const void *data,
                  size_t size)
{
    uint8_t *head = writer->at;

    if ((size_t)(writer->end - head) < UN_FRAME_HEAD_SIZE + size) {
        return false;
    }
    head[0] = (uint8_t)type;
    head[1] = (uint8_t)argument;
    head[2] = (uint8_t)(size >> 8);
    head[3] = (uint8_t)size;
    if (data) {
        memcpy(head + UN_FRAME_HEAD_SIZE, data, size);
    }
    writer->at += UN_FRAME_HEAD_SIZE + size;
    return true;
}
