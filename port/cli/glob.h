#ifndef CLI_GLOB_H
#define CLI_GLOB_H

#include <stdbool.h>

/* True if all of `text` matches: '*' is any bytes, slashes too, '?' one character, and "[a-z]" or
 * "[!a-z]" one of a set. musl's fnmatch would link its tables of Unicode classes. */
bool cli_glob_matches(const char *pattern, const char *text);

#endif
