/* What the client and supervisor.py say to each other. A frame is a type, an argument, a 16-bit
 * big-endian size and a payload. A capital type is about the shell's lane of tasks, and the same
 * letter in lower case about the lane of a registered command's call. */
#ifndef UN_SHELL_FRAMES_H
#define UN_SHELL_FRAMES_H

#include <un/shell.h>

enum {
    /* Both ways. */
    UN_FRAME_CREDIT = 'A', /* argument: KiB more of input, or of output, that may be sent */
    UN_FRAME_OUTPUT = 'O', /* argument: 1 or 2. From the client, a handler's */

    /* From the client. Where a task is meant, the argument is its number. */
    UN_FRAME_TEXT = 'T',  /* part of: cwd NUL (name NUL value NUL)* text; argument: 1 to append */
    UN_FRAME_RUN = 'R',   /* these three start a task from the text; payload: its 32-bit limit */
    UN_FRAME_READ = 'G',  /* an empty path is the call's stdin */
    UN_FRAME_WRITE = 'P', /* both this and RUN are followed by INPUT */
    UN_FRAME_INPUT = 'I', /* empty at its end */
    UN_FRAME_STOP = 'K',
    UN_FRAME_DEFINE = 'D', /* a handler's name; argument: 1 if it reads stdin */
    UN_FRAME_RETURN = 'X', /* argument: the handler's exit code */

    /* From the supervisor. Tasks end in order, with one of the first four. */
    UN_FRAME_EXITED = 'E',  /* argument: the exit code */
    UN_FRAME_FAILED = 'F',  /* argument: an errno, or 130 if it was stopped */
    UN_FRAME_LOST = 'L',    /* bash ended; argument: its exit code */
    UN_FRAME_NOT_RUN = 'N', /* bash had ended before */
    UN_FRAME_CWD = 'C',     /* also the first frame of all */
    UN_FRAME_CALL = 'Q',    /* a name and arguments, each with a NUL */
    UN_FRAME_CALLER_GONE = 'Z',

    UN_FRAME_OF_CALL = 'a' - 'A'
};

enum {
    UN_FRAME_HEAD_SIZE = 4,
    UN_FRAME_CREDIT_UNIT = 1024
};

typedef struct {
    size_t used;  /* bytes of input taken */
    size_t size;  /* if not 0, all of them are payload */
    uint8_t type; /* valid, like the argument, unless `in_head` */
    uint8_t argument;
    bool in_head;
    bool first, last; /* piece of the frame; the first has no payload */
} un_frame_piece;

/* Take a run of payload, or one byte of a head, from `size` bytes, at least 1. Zero the reader to
 * begin. */
un_frame_piece un_frame_read(un_frame_reader *reader, const char *data, size_t size);

/* At most 65,535 bytes. */
typedef struct un_frame_writer {
    uint8_t *at, *end;
} un_frame_writer;

/* The payload that the next frame has room for, at most `wanted`. */
size_t un_frame_room(const un_frame_writer *writer, size_t wanted);

/* Add a frame, if it fits. With NULL `data`, the payload is already in place after the head. */
bool un_frame_put(un_frame_writer *writer, unsigned type, unsigned argument, const void *data,
                  size_t size);

#endif
