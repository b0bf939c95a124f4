/* A file or a pipe as a source, which the library may read more than once. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include <stdint.h>
#include <un/stream.h>

#define CLI_FILE_SIZE_MAX ((size_t)100 << 20)

/* No descriptor is kept for each, so there can be any number. */
typedef struct {
    const char *path;
    size_t start; /* within the file, or the spool of all pipes */
    size_t size;
    int64_t modified_ns;
    bool spooled;
} cli_input;

/* "-" is stdin. A pipe is read to its end now. Exits if it is unreadable or too large. */
void cli_input_open(cli_input *input, const char *path);

/* Replace the input by a copy whose CRLF line ends are LF. */
void cli_input_drop_returns(cli_input *input);

un_source cli_input_source(cli_input *input);

/* Read as the source does, but exit on a failure. */
size_t cli_input_read(cli_input *input, size_t offset, void *buffer, size_t size);

/* Which input last failed to be read, and why. */
const char *cli_input_problem(void);

#endif
