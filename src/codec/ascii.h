/* Small pieces of ASCII handling, free of libc's locale and formatting code. */
#ifndef UN_CODEC_ASCII_H
#define UN_CODEC_ASCII_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UN_COUNT(array) (sizeof(array) / sizeof((array)[0]))

static inline bool un_is_digit(char c)
{
    return (unsigned)c - '0' < 10;
}

static inline char un_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline char un_hex_digit(unsigned value)
{
    return (char)(value < 10 ? '0' + value : 'a' - 10 + value);
}

/* 0 to 15, or -1. */
int un_hex_value(char c);

/* What follows `prefix`, given in lower case, if `text` starts with it in any case; else NULL. */
const char *un_after(const char *text, const char *prefix);

/* Word number `index` of `words`, each of which ends with a NUL; past the last, an empty one. */
const char *un_nth_word(const char *words, unsigned index);

/* Which of `words` *text starts with, in any case, or their count if none. *text moves past the
 * word and the blanks after it. Each word is in lower case, and ends with a NUL. */
unsigned un_skip_word(const char **text, const char *words);

/* True if `text` holds `word`, given in lower case, in any case. */
bool un_mentions(const char *text, const char *word);

/* True of text that is not empty, and cannot end a word, let alone a line, of an HTTP head. */
bool un_is_word(const char *text);

/* Read the digits at `text`. Returns what follows, or NULL if there is none or they overflow. */
const char *un_parse_size(const char *text, unsigned base, size_t *value);

/* Appends to a fixed buffer. What does not fit is dropped, and remembered in `overflowed`. */
typedef struct {
    char *at;
    char *end;
    bool overflowed;
} un_writer;

void un_put_char(un_writer *writer, char c);
void un_put(un_writer *writer, const char *text); /* NULL adds nothing */
void un_put_number(un_writer *writer, size_t number);
void un_put_percent_encoded(un_writer *writer, const char *text);
void un_put_hex(un_writer *writer, const uint8_t *bytes, size_t size);

/* Copy as much of `text` as fits, and a NUL. */
void un_copy_text(char *place, size_t capacity, const char *text);

#endif
