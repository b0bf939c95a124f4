/* Small text files, as editors save them. */
#ifndef CLI_TEXT_FILE_H
#define CLI_TEXT_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* What is wrong with a file. It never quotes the file, which may hold secrets. */
typedef struct {
    const char *words; /* NULL if nothing is */
    unsigned line;     /* from 1; 0 for the file as a whole */
} cli_problem;

/* The size of the UTF-8 byte order mark at the start of `text`: 3 or 0. */
size_t cli_bom_size(const char *text, size_t size);

bool cli_looks_like_utf16(const char *text, size_t size);

/* Drop a byte order mark, make every line end "\n", and add a NUL, for which there must be room. */
cli_problem cli_normalize_text(char *text, size_t size);

/* Read a file, or stdin for "-", and normalize it. False if `optional` and there is no such file.
 * Any other failure exits with `status`. */
bool cli_read_text(const char *path, char *text, size_t capacity, bool optional, int status);

/* Exit with `status`, if there is a problem. */
void cli_check_file(const char *path, cli_problem problem, int status);

#endif
