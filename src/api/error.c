#include <un/error.h>

#include "codec/ascii.h"

#define KIND(name, kind, words) kind,
#define CAUSE_WORDS(name, kind, words) words "\0"
#define KIND_WORDS(name, words) words "\0"

un_err un_cause_kind(un_cause cause)
{
    static const uint8_t kinds[] = { UN_CAUSES(KIND) };

    return (unsigned)cause < sizeof kinds ? (un_err)kinds[cause] : UN_ERR_LOCAL;
}

const char *un_err_text(un_err kind)
{
    static const char words[] = UN_ERRORS(KIND_WORDS);

    return un_nth_word(words, kind);
}

const char *un_cause_text(un_cause cause)
{
    static const char words[] = UN_CAUSES(CAUSE_WORDS);

    return un_nth_word(words, cause);
}
