#include <stddef.h>
#include <un/error.h>

#define KIND(name, kind, words) kind,
#define CAUSE_WORDS(name, kind, words) words "\0"
#define KIND_WORDS(name, words) words "\0"

/* Packed lists need no table of pointers. Past the end, the text is empty. */
static const char *nth(const char *list, size_t size, unsigned index)
{
    size_t at = 0;

    for (; index && at < size - 1; at++) {
        index -= list[at] == '\0';
    }
    return list + at;
}

un_err un_cause_kind(un_cause cause)
{
    static const uint8_t kinds[] = { UN_CAUSES(KIND) };

    return (unsigned)cause < sizeof kinds ? (un_err)kinds[cause] : UN_ERR_LOCAL;
}

const char *un_err_text(un_err kind)
{
    static const char words[] = UN_ERRORS(KIND_WORDS);

    return nth(words, sizeof words, kind);
}

const char *un_cause_text(un_cause cause)
{
    static const char words[] = UN_CAUSES(CAUSE_WORDS);

    return nth(words, sizeof words, cause);
}
