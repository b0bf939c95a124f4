/* UTF-8, 16 bytes at a time. The rest is public, in <un/text.h>. */
#ifndef UN_CODEC_UTF8_H
#define UN_CODEC_UTF8_H

#include "codec/vector.h"

#if UN_VECTORS

/* How many of the next 16 bytes are whole, valid characters before the first byte whose bit is set
 * in `stops`. Reads 17. */
size_t un_utf8_in_vector(const char *in, unsigned stops);

#endif

#endif
