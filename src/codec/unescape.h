/* Decodes the inside of a JSON string, split anywhere. */
#ifndef UN_CODEC_UNESCAPE_H
#define UN_CODEC_UNESCAPE_H

#include <un/json.h>

typedef struct {
    char *text; /* within the input, or `spill` */
    size_t size;
    bool last;     /* the closing quote was read */
    char spill[8]; /* for an escape begun in earlier input, which leaves no room in place */
} un_string_piece;

/* Decode in place from `in`, which is before `end`. Returns where reading stopped, which may be
 * short of both `end` and the closing quote; or NULL on a bad escape or a raw control character. */
char *un_unescape(un_unescaper *state, char *in, const char *end, un_string_piece *piece);

#endif
