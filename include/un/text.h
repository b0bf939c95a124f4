/* The encoders that the library uses, for programs that write JSON of their own. */
#ifndef UN_TEXT_H
#define UN_TEXT_H

#include <stddef.h>
#include <un/config.h>

UN_BEGIN_DECLS

/* The length of the UTF-8 character that starts `text`: 1 to 4, 0 if it is invalid, or -1 if it is
 * valid as far as `size`, which is at least 1, but goes on. */
int un_utf8_length(const char *text, size_t size);

/* How many bytes from the start of `text` are whole, valid characters. */
size_t un_utf8_size(const char *text, size_t size);

#define UN_JSON_ESCAPE_MAX 6 /* the most bytes that one character becomes */

/* Write the inside of a JSON string, advance *text past what was taken, and return the bytes
 * written. Stops at `end`, at bytes that are not a whole UTF-8 character, or when fewer than
 * UN_JSON_ESCAPE_MAX of `room` are left. */
size_t un_json_escape(char *out, size_t room, const char **text, const char *end);

/* Write padded base64, 4 bytes for each 3 begun, and return its size. No overlap is allowed. */
size_t un_base64_encode(char *out, const void *data, size_t size);

UN_END_DECLS

#endif
