#include "cli/spool.h"

#include <errno.h>
#include <sys/mman.h>
#include <un/text.h>
#include <unistd.h>

#include "cli/file.h"

bool cli_spool_write(cli_spool *spool, const void *data, size_t size)
{
    if (spool->failure) {
        return false;
    }
    if (spool->fd == 0) {
        spool->fd = memfd_create("un", MFD_CLOEXEC);
    }
    if (size > CLI_SPOOL_MAX - spool->size) {
        spool->failure = EFBIG;
    } else if (spool->fd < 0 || !cli_write_all(spool->fd, data, size)) {
        spool->failure = errno;
    } else {
        spool->size += size;
    }
    return !spool->failure;
}

static bool write_to_spool(void *context, const void *data, size_t size)
{
    return cli_spool_write(context, data, size);
}

un_sink cli_spool_sink(cli_spool *spool)
{
    return (un_sink){ write_to_spool, spool };
}

ptrdiff_t cli_spool_read(void *spool, size_t offset, void *buffer, size_t size)
{
    const cli_spool *self = spool;

    return offset < self->size ? pread(self->fd, buffer, size, (off_t)offset) : 0;
}

/* Without a character that has begun and goes on. */
static size_t whole_characters(const char *text, size_t size)
{
    for (size_t back = 1; back <= 3 && back < size; back++) {
        if (un_utf8_length(text + size - back, back) < 0) {
            return size - back;
        }
    }
    return size;
}

bool cli_spool_play(cli_spool *spool, size_t offset, size_t size, un_sink sink)
{
    char piece[32768];

    while (size) {
        ptrdiff_t got =
            cli_spool_read(spool, offset, piece, size < sizeof piece ? size : sizeof piece);

        if (got <= 0) {
            return false;
        }

        size_t count = (size_t)got < size ? whole_characters(piece, (size_t)got) : size;

        if (!sink.write(sink.context, piece, count)) {
            return false;
        }
        offset += count;
        size -= count;
    }
    return true;
}

void cli_spool_clear(cli_spool *spool)
{
    if (spool->fd > 0) {
        close(spool->fd);
    }
    *spool = (cli_spool){ 0 };
}
