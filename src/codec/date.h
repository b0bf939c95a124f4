/* Dates as Unix seconds. Each gives 0 for text of another form, or a year outside 1970 to 2105. */
#ifndef UN_CODEC_DATE_H
#define UN_CODEC_DATE_H

#include <stdint.h>

/* "Sun, 06 Nov 1994 08:49:37 GMT" */
uint32_t un_parse_http_date(const char *text);

/* "1994-11-06T08:49:37", then maybe a fraction, and "Z" or an offset; UTC if there is neither. */
uint32_t un_parse_iso_date(const char *text);

#endif
