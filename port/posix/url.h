/* The pieces of URL parsing that a proxy's URL shares. Errors are as un_url_parse gives them. */
#ifndef UN_POSIX_URL_H
#define UN_POSIX_URL_H

#include <un/posix.h>

typedef struct {
    const char *start, *end;
} un_span;

/* Without the white space around it, such as the CR that a file from Windows leaves. */
un_span un_span_trimmed(const char *text);

/* Step over `prefix` if the span starts with it, in either case. */
bool un_span_skip(un_span *span, const char *prefix);

/* The first of `characters` in the span, or its end. */
const char *un_span_find(un_span span, const char *characters);

/* HOST[:PORT]. url->port stays as it is if none is given. */
const char *un_url_parse_authority(un_url *url, un_span authority);

#endif
