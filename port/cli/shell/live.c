#include "cli/shell/live.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/client.h"
#include "cli/console.h"

static struct pollfd awaited_input;

ptrdiff_t cli_read_live(int fd, void *buffer, size_t size)
{
    struct pollfd entry = { fd, POLLIN, 0 };

    /* O_NONBLOCK would change the descriptor for the other programs that share it. */
    if (poll(&entry, 1, 0) > 0) {
        ssize_t count = entry.revents & POLLNVAL ? 0 : read(fd, buffer, size);

        if (count >= 0 || (errno != EAGAIN && errno != EINTR)) {
            return count;
        }
    }
    awaited_input = entry;
    return UN_SHELL_LATER;
}

static ptrdiff_t read_source(void *context, size_t offset, void *buffer, size_t size)
{
    (void)offset;
    return cli_read_live((int)(intptr_t)context, buffer, size);
}

un_source cli_live_input(int fd)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only carried */
    return (un_source){ .read = read_source, .context = (void *)(intptr_t)fd };
}

void cli_sleep_live(uint32_t limit_ms, bool (*heeded)(void))
{
    const un_posix *posix = cli_posix(true);
    struct pollfd entries[2] = { [1] = awaited_input };
    int timeout_ms = (int)limit_ms;
    sigset_t all;
    sigset_t usual;

    awaited_input.events = 0;
    un_posix_prepare_poll(posix, entries, &timeout_ms);
    if (timeout_ms == 0) {
        return;
    }
    cli_flush();

    const struct timespec timeout = { timeout_ms / 1000, timeout_ms % 1000 * 1000000L };

    /* A signal that landed between the check and the sleep would otherwise be slept through. */
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual);
    if (heeded()) {
        ppoll(entries, entries[1].events ? 2 : 1, timeout_ms < 0 ? NULL : &timeout, &usual);
    }
    sigprocmask(SIG_SETMASK, &usual, NULL);
}

static bool is_cancelled;

static bool is_heeded(void)
{
    return is_cancelled || !(cli_signal() || cli_output_failure());
}

un_err cli_await_live(un_err started)
{
    un_client *client = cli_client();

    is_cancelled = false;
    while (started == UN_PENDING) {
        if (!is_heeded()) {
            is_cancelled = true;
            un_cancel(client);
        }
        started = un_step(client);
        if (started == UN_PENDING) {
            cli_sleep_live(UINT32_MAX, is_heeded);
        }
    }
    return started;
}
