/* The languages that the service runs. */
#ifndef UN_LANGUAGE_H
#define UN_LANGUAGE_H

#include <un/client.h>

UN_BEGIN_DECLS

typedef struct {
    char name[UN_ID_SIZE];
} un_language;

/* It needs no keys. */
un_err un_language_list(un_client *client, un_language *item, un_each each, void *context);

/* The language of a source file, from the extension of `path` or else the "#!" line at the start of
 * `text`. A static string, or NULL if neither tells. */
const char *un_detect_language(const char *path, const char *text, size_t size);

UN_END_DECLS

#endif
