#include "cli/glob.h"

#include <string.h>

/* Past the pattern's first element if it matches `c`; else NULL. */
static const char *match_one(const char *pattern, char c)
{
    bool negated = *pattern == '[' && (pattern[1] == '!' || pattern[1] == '^');
    const char *at = pattern + 1 + negated;
    const char *end = *pattern == '[' && *at ? strchr(at + 1, ']') : NULL;
    bool found = false;

    if (!end) {
        return *pattern == '?' || *pattern == c ? pattern + 1 : NULL;
    }
    for (; at < end; at++) {
        char low = *at;

        at += at[1] == '-' && at + 2 < end ? 2 : 0;
        found = found || (c >= low && c <= *at);
    }
    return found != negated ? end + 1 : NULL;
}

bool cli_glob_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL;
    const char *resume = NULL;

    while (*text) {
        const char *next = match_one(pattern, *text);

        if (*pattern == '*') {
            after_star = ++pattern;
            resume = text;
        } else if (next) {
            do {
                text++;
            } while ((*pattern == '?' || *pattern == '[') && (*text & 0xc0) == 0x80);
            pattern = next;
        } else if (after_star) {
            pattern = after_star;
            text = ++resume;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}
