/* Bytes that must be read twice or later. They are held in an anonymous file, so they need neither
 * /tmp nor this process's memory. */
#ifndef CLI_SPOOL_H
#define CLI_SPOOL_H

#include <un/stream.h>

#define CLI_SPOOL_MAX ((size_t)1 << 30)

/* Zero it to begin. */
typedef struct {
    int fd; /* 0 until the first write */
    size_t size;
    int failure; /* an errno; EFBIG past the limit */
} cli_spool;

bool cli_spool_write(cli_spool *spool, const void *data, size_t size);
un_sink cli_spool_sink(cli_spool *spool);

/* As pread. */
ptrdiff_t cli_spool_read(void *spool, size_t offset, void *buffer, size_t size);

/* Give the sink `size` bytes from `offset`, in pieces that cut no UTF-8 character. */
bool cli_spool_play(cli_spool *spool, size_t offset, size_t size, un_sink sink);

/* Release the bytes. The spool can be used again. */
void cli_spool_clear(cli_spool *spool);

#endif
