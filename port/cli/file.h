/* Reading and writing descriptors. On failure, errno is set. */
#ifndef CLI_FILE_H
#define CLI_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* These wait on a non-blocking descriptor too, and give up on a signal that asks us to stop. */
bool cli_write_all(int fd, const void *data, size_t size);
ptrdiff_t cli_read_some(int fd, void *buffer, size_t size);

/* Read to the end, but at most `size` bytes. The count, or -1. */
ptrdiff_t cli_read_all(int fd, void *buffer, size_t size);

/* Exit if something has read stdin to its end already. */
void cli_claim_stdin(void);

const char *cli_base_name(const char *path);

#endif
