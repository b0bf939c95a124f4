#include "cli/file.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "cli/exit.h"

enum {
    PARTING_WAIT_MS = 200
};

static bool may_go_on(int fd, short events)
{
    struct pollfd entry = { fd, events, 0 };

    return (errno == EAGAIN && poll(&entry, 1, -1) > 0) || cli_should_retry();
}

bool cli_write_all(int fd, const void *data, size_t size)
{
    for (const char *at = data; size;) {
        struct pollfd entry = { fd, POLLOUT, 0 };

        /* Once told to stop, last words must not wait for a reader that has stalled. */
        if (cli_signal() && poll(&entry, 1, PARTING_WAIT_MS) <= 0) {
            errno = EINTR;
            return false;
        }

        ssize_t count = write(fd, at, cli_signal() && size > PIPE_BUF ? PIPE_BUF : size);

        if (count >= 0) {
            at += count;
            size -= (size_t)count;
        } else if (!may_go_on(fd, POLLOUT)) {
            return false;
        }
    }
    return true;
}

ptrdiff_t cli_read_some(int fd, void *buffer, size_t size)
{
    ssize_t count = -1;

    errno = EINTR;
    while (count < 0 && may_go_on(fd, POLLIN)) {
        count = read(fd, buffer, size);
    }
    return count;
}

ptrdiff_t cli_read_all(int fd, void *buffer, size_t size)
{
    size_t total = 0;

    for (ptrdiff_t count = 1; count > 0 && total < size; total += (size_t)count) {
        count = cli_read_some(fd, (char *)buffer + total, size - total);
        if (count < 0) {
            return -1;
        }
    }
    return (ptrdiff_t)total;
}

void cli_claim_stdin(void)
{
    static bool claimed;

    if (claimed) {
        cli_die(CLI_USAGE, "stdin is named twice, and can be read only once");
    }
    claimed = true;
}

const char *cli_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');

    return slash ? slash + 1 : path;
}
