/* Streaming base64 decoding. The encoder is public, in <un/text.h>. */
#ifndef UN_CODEC_BASE64_H
#define UN_CODEC_BASE64_H

#include <un/state.h>

/* un_base64_encode, with the help of `unit` if there is one. */
size_t un_base64_encode_on(const un_base64_unit *unit, char *out, const void *data, size_t size);

/* Decode the next piece in place and set *size to the bytes it gave. White space is skipped.
 * False on any other byte outside the alphabet. Zero the decoder to begin. */
bool un_base64_decode(un_base64_decoder *decoder, char *data, size_t *size);

/* False if the text stops where none can. Padding is optional. */
static inline bool un_base64_complete(const un_base64_decoder *decoder)
{
    return decoder->count < 6;
}

#endif
